import json

from refreshing import refresh_all

from corpusmap_pipeline import open_map
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run


class Built:
    """A map of some files, with the questions that the tests ask of it."""

    def __init__(self, folder, files, settings="", **options):
        self.folder, self.corpus, self.root = folder, folder / "corpus", folder / "map"
        self.refresh(files, settings, **options)

    def refresh(self, files, settings="", **options):
        if isinstance(files, list):
            files = {f"{number}.md": text for number, text in enumerate(files)}
        for name, content in files.items():
            if isinstance(content, list):
                content = "".join(json.dumps(record) + "\n" for record in content)
            (self.corpus / name).parent.mkdir(parents=True, exist_ok=True)
            (self.corpus / name).write_text(content, encoding="utf-8")
        (self.folder / "settings.toml").write_text(settings, encoding="utf-8")
        project = locate(self.corpus, self.root, self.folder / "settings.toml", **options)
        with open_run(project, Options()) as run:
            refresh_all(run)
        self.warnings, self.map = run.warnings, open_map(self.root)
        self.occurrences = self.map.table("occurrences").to_dicts()
        self.entities = {row["entity_id"]: row for row in self.map.table("registry").to_dicts()}
        self.pages = {row["name"]: row for row in self.entities.values() if row["page"]}

    def meanings(self, surface, doc_id=None):
        found = {
            row["entity_id"]
            for row in self.occurrences
            if row["surface"] == surface and doc_id in (None, row["doc_id"])
        }
        assert found, f"no span is {surface!r}"
        return found

    def entity(self, surface, doc_id=None):
        (entity_id,) = self.meanings(surface, doc_id)
        return self.entities.get(entity_id)

    def are_one(self, *surfaces):
        meanings = set().union(*map(self.meanings, surfaces))
        return len(meanings) == 1 and None not in meanings

    def links(self, name):
        entity_id = self.pages[name]["entity_id"]
        return dict(
            self.map.sql(f"SELECT doc_id, role FROM links WHERE entity_id = '{entity_id}'").rows()
        )

    def page(self, name):
        return (self.root / self.pages[name]["page"]).read_text(encoding="utf-8")

    def types(self):
        return set(self.map.table("catalog")["name"])
