"""The parts that an entity plays in a document, the closest first. The last two are inherited."""

ROLES = ("subject", "about", "author", "field", "speaker", "mention", "member", "container")
