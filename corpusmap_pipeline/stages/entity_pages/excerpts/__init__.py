"""What each document says of its entities. It is worked out once, and cached by document."""
