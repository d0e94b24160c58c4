"""The site's templates, script and style sheet."""
