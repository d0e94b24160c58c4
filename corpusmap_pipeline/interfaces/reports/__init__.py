"""What `status` and `why` say of a published map."""
