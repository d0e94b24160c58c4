"""The types of entity: their induction, and the choice of one for each entity."""
