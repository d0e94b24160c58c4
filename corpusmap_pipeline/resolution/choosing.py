"""Decides what a mention means where its name alone does not: the table `choices`."""

from collections.abc import Iterable

import polars as pl
import polars.selectors as cs

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.names import dictionary
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution import decisions
from corpusmap_pipeline.resolution.clusters import Node, TitleNode
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.entities import Entity
from corpusmap_pipeline.resolution.state import Resolution
from corpusmap_pipeline.storage.tables import CHOICES

# Other entities that must point to one candidate, with none pointing to another.
COMPANIONS_NEEDED = 2
_MENTION = ["doc", "key"]


class Chooser:
    def __init__(
        self,
        corpus: Corpus,
        state: Resolution,
        entities: list[Entity],
        id_of: dict[str, str],
        names: pl.DataFrame,
    ) -> None:
        self.corpus, self.state, self.entities, self.names = corpus, state, entities, names
        self.id_of_root = {each.root: id_of[each.anchor] for each in entities}
        self.mentions = corpus.all_mentions
        # As enums, keys and ids are joined as the small numbers that stand for them.
        self.key = pl.Enum(sorted({*state.namesakes, *state.short_forms, *state.defaults}))
        self.entity = pl.Enum(sorted(self.id_of_root.values()))
        self.meanings = decisions.meanings(names).cast({"entity_id": self.entity})
        self.plain = (
            self.mentions.select(_MENTION)
            .join(self.meanings.lazy(), on="key")
            .drop("key")
            .collect(engine="streaming")
        )

    def choices(self, apart: Iterable[tuple[str, str]]) -> pl.DataFrame:
        """The nearest evidence comes first, and a mention keeps its first row.

        No mention of a key in `apart` is given to the entity of the key beside it.
        """
        shared = self._among_namesakes()
        frames = [shared, self._by_full_name(shared), self._doubted(), self._short_forms(shared)]
        as_text = (each.with_columns(cs.enum().cast(pl.String)) for each in frames)
        chosen = pl.concat([CHOICES.empty(), *as_text], how="diagonal_relaxed")
        barred = pl.DataFrame(
            [(key, self.id_of_root.get(self.state.clusters.root(other))) for key, other in apart],
            {"key": pl.String, "entity_id": pl.String},
            orient="row",
        )
        allowed = chosen.join(barred, on=barred.columns, how="anti", maintain_order="left")
        return allowed.unique(_MENTION, keep="first").sort(_MENTION)

    def _candidates(self, bearers: dict[str, list[Node]]) -> pl.DataFrame:
        rows = [
            (key, self.id_of_root[root])
            for key, nodes in bearers.items()
            for root in self.state.roots(nodes)
            if root in self.id_of_root
        ]
        return pl.DataFrame(rows, {"key": self.key, "entity_id": self.entity}, orient="row")

    def _asked(self, candidates: pl.DataFrame, *conditions: pl.Expr) -> pl.DataFrame:
        """The mentions of these names."""
        is_asked = pl.col("key").is_in(candidates["key"].unique().cast(pl.String).implode())
        asked = self.mentions.filter(is_asked, *conditions).select(_MENTION)
        return asked.cast({"key": self.key}).collect(engine="streaming")

    def _among_namesakes(self) -> pl.DataFrame:
        """A row for every mention of a shared name."""
        candidates = self._candidates(self.state.namesakes)
        if candidates.is_empty():
            return CHOICES.empty().cast(candidates.schema)
        asked = self._asked(candidates)
        own = _only(self._by_own_claim(candidates), Reason.OWN_ACCOUNT)
        certain = pl.concat([self._present(candidates), own.select("doc", "entity_id")])
        folder, channel = pl.col("file").str.replace("[^/]*$", ""), pl.col("channel")
        scopes = _NEAR | {Reason.IN_CHANNEL: pl.when(channel != "").then(folder + channel)}
        open_ = asked.join(own, on=_MENTION, how="anti")
        near, open_ = self._by_scope(open_, candidates, certain, scopes)
        around = _only(_by_companions(open_, candidates, certain, self.plain), Reason.COMPANIONS)
        defaults = self._candidates({key: [node] for key, node in self.state.defaults.items()})
        told = _only(asked.join(defaults, on="key"), Reason.SETTINGS)
        undecided = asked.with_columns(reason=pl.lit(Reason.NAMESAKES.value))
        decided = pl.concat([own, *near, around, told, undecided], how="diagonal")
        return decided.unique(_MENTION, keep="first")

    def _present(self, candidates: pl.DataFrame) -> pl.DataFrame:
        return self.plain.join(candidates, on="entity_id", how="semi")

    def _by_own_claim(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """The address or id beside the name, or the brackets after a title."""
        titles = [
            (node.key, node.qualifier, self.id_of_root.get(self.state.clusters.root(node)))
            for nodes in self.state.namesakes.values()
            for node in nodes
            if isinstance(node, TitleNode)
        ]
        schema = pl.Schema({"key": self.key, "detail": pl.String(), "entity_id": self.entity})
        claims = self.corpus.claims.cast({"key": self.key}, strict=False).drop_nulls("key")
        options = [
            claims.join(self.meanings, left_on="other", right_on="key"),
            claims.join(pl.DataFrame(titles, schema, orient="row"), on=["key", "detail"]),
        ]
        return pl.concat(options).join(candidates, on=["key", "entity_id"])

    def _by_scope(
        self,
        open_: pl.DataFrame,
        candidates: pl.DataFrame,
        certain: pl.DataFrame,
        scopes: dict[Reason, pl.Expr],
    ) -> tuple[list[pl.DataFrame], pl.DataFrame]:
        """The mentions that have one candidate near them, and those that have none."""
        decided = []
        for reason, scope in scopes.items():
            places = self.corpus.documents.select("doc", scope=scope)
            placed = open_.join(places, on="doc")
            around = places.join(placed, on="scope", how="semi")
            present = certain.join(around, on="doc").select("scope", "entity_id").unique()
            bearing = present.lazy().join(candidates.lazy(), on="entity_id")
            near = bearing.join(placed.lazy(), on=["scope", "key"]).collect(engine="streaming")
            decided.append(_only(near, reason))
            # Where two of them are present, wider evidence cannot help.
            open_ = open_.join(near, on=_MENTION, how="anti")
        return decided, open_

    def _by_full_name(self, shared: pl.DataFrame) -> pl.DataFrame:
        """ "Osei" is the Mira Osei of its document, even if she is in no other."""
        is_local = pl.col("key").is_in(list(self.state.local))
        is_local |= pl.col("other").is_in(list(self.state.people - self.state.rejected.keys()))
        full = shared.select("doc", other=pl.col("key").cast(pl.String), chosen="entity_id")
        return (
            self.corpus.claims.filter(is_local, pl.col("kind") == ClaimKind.SHORT_FOR.value)
            .join(self.meanings, left_on="other", right_on="key", how="left")
            .join(full, on=["doc", "other"], how="left")
            .select(
                *_MENTION,
                entity_id=pl.coalesce("chosen", "entity_id"),
                reason=pl.lit(Reason.FULL_NAME_HERE.value),
            )
        )

    def _short_forms(self, shared: pl.DataFrame) -> pl.DataFrame:
        """ "Thanks, Mira" means the one Mira who takes part in the conversation."""
        candidates = self._candidates(self.state.short_forms)
        everyday = [key for key in self.state.short_forms if dictionary.is_everyday(key)]
        is_name = pl.col("is_confident") | ~pl.col("key").is_in(everyday)
        asked = self._asked(candidates, is_name)
        own = _only(self._by_own_claim(candidates), Reason.OWN_ACCOUNT)
        chosen = shared.select("doc", "entity_id").drop_nulls()
        certain = pl.concat([self._present(candidates), chosen])
        return pl.concat([own, *self._by_scope(asked, candidates, certain, _NEAR)[0]])

    def _doubted(self) -> pl.DataFrame:
        """The mentions that make no link, although their name is an entity's."""
        distinctive = set(self.names.filter("distinctive")["key"])
        linked = [(name, each) for each in self.entities for name in each.names]
        # In the middle of a sentence "Apple" is a company; at the start of one it may be fruit.
        wary = [
            name.key
            for name, entity in linked
            if name.key not in distinctive
            and name.form in (Form.WORDS, Form.ACRONYM, Form.SYMBOL)
            and dictionary.is_everyday(name.word, self.corpus.usage.language)
            and name.confident < 3 * name.use.lower_docs + 1 + 4 * (not entity.is_person)
        ]
        # A list of attendees repeats, and is evidence all the same.
        things = [name.key for name, each in linked if not (each.row or each.is_person)]
        is_unsure = ~pl.col("is_confident") & (pl.col("cues").list.len() == 0)
        no_places = [
            name.key
            for name, each in linked
            if each.type != "place" and any(cue.word == "city" for cue in name.cues)
        ]
        is_a_town = pl.col("cues").list.eval(pl.element().struct["word"] == "city").list.any()
        reason = pl.coalesce(
            pl.when(pl.col("key").is_in(no_places) & is_a_town).then(pl.lit(Reason.TOWN.value)),
            pl.when(pl.col("key").is_in(wary) & is_unsure).then(pl.lit(Reason.BY_POSITION.value)),
            pl.when(self.corpus.is_boilerplate & pl.col("key").is_in(things)).then(
                pl.lit(Reason.BOILERPLATE.value)
            ),
        )
        may_be = pl.col("key").is_in([*no_places, *wary]) | self.corpus.is_boilerplate
        doubted = self.mentions.filter(may_be).select(*_MENTION, reason=reason)
        return doubted.drop_nulls().collect(engine="streaming")


_NEAR = {Reason.IN_DOCUMENT: pl.col("doc"), Reason.IN_CONVERSATION: pl.col("unit")}


def _only(options: pl.DataFrame, reason: Reason) -> pl.DataFrame:
    distinct = options.select("doc", "key", "entity_id").unique()
    return distinct.unique(_MENTION, keep="none").with_columns(reason=pl.lit(reason.value))


def _by_companions(
    open_: pl.DataFrame, candidates: pl.DataFrame, certain: pl.DataFrame, plain: pl.DataFrame
) -> pl.DataFrame:
    """The entities that have been seen with one bearer of the name and with no other."""
    wanted = candidates.join(open_, on="key", how="semi").join(certain, on="entity_id")
    docs = pl.concat([wanted["doc"], open_["doc"]]).unique().implode()
    around = plain.filter(pl.col("doc").is_in(docs)).rename({"entity_id": "companion"}).unique()
    telling = (
        wanted.lazy()
        .join(around.lazy(), on="doc")
        .select("key", "companion", "entity_id")
        .unique()
        .unique(["key", "companion"], keep="none")
    )
    return (
        open_.lazy()
        .join(around.lazy(), on="doc")
        .join(telling, on=["key", "companion"])
        .group_by("doc", "key", "entity_id")
        .len()
        .unique(["doc", "key"], keep="none")
        .filter(pl.col("len") >= COMPANIONS_NEEDED)
        .collect(engine="streaming")
    )
