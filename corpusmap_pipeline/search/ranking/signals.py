"""The reasons to read a unit. Each gives a number per candidate, and has a fitted weight."""

# NumPy's stubs give most arithmetic no type.
# mypy: warn-return-any=False

from collections.abc import Callable

import numpy as np

from corpusmap_pipeline.search import periods
from corpusmap_pipeline.search.ranking.pool import Pool
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.store.arrays import Array, distinct, ranges

SHORT = 0.3  # of the mean length; being shorter still earns little
TELLING_TITLE = 10  # the idf, summed over its terms, of a title that no question has by chance


def words(pool: Pool) -> Array:
    """BM25 with its idfs softened, since the rarest word of a question is often incidental."""
    return np.dot(np.sqrt(pool.weights / (pool.weights.sum() or 1)), pool.worth)


def coverage(pool: Pool) -> Array:
    """It has the question's terms at all."""
    return np.dot(pool.weights, pool.worth > 0)


def opening(pool: Pool) -> Array:
    """Its first passage, which says what it is about, has them."""
    return np.dot(pool.weights, pool.in_window[:, pool.first_window])


def window(pool: Pool) -> Array:
    """A few neighbouring passages have them."""
    return pool.best_window(pool.weights)


def adjacency(pool: Pool) -> Array:
    """Terms that are neighbours in the question are neighbours in it."""
    return pool.query.adjacency(pool.tokens, pool.token_owner, len(pool.units), pool.weights)


def clause(pool: Pool) -> Array:
    """One of its passages is the best answer to some part of the question."""
    return np.max(pool.clauses, axis=0)


def title(pool: Pool) -> Array:
    """The question gives its whole title."""
    _, share = pool.title_share(pool.query.term_of_token[pool.title_tokens] >= 0)
    return share**4 * np.minimum(1, pool.query.idfs @ pool.in_title / TELLING_TITLE)


def brevity(pool: Pool) -> Array:
    """A long text matches by chance in all these ways, and costs more to read."""
    index = pool.query.index
    return -np.log(index.unit_length[pool.units] / index.mean_length + SHORT)


def names(pool: Pool) -> Array:
    """It has the question's entities, under any of their names."""
    return pool.named.sum(axis=0) / max(1, len(pool.named))


def all_names(pool: Pool) -> Array:
    """It has every one of several."""
    return pool.named.min(axis=0, initial=1) * (len(pool.named) > 1)


def subject(pool: Pool) -> Array:
    """It is about one of them."""
    return np.max(pool.about, axis=0, initial=0)


def scope(pool: Pool) -> Array:
    """It belongs to a product or a project that the question names."""
    return np.dot([float(each.is_scope) for each in pool.query.names], pool.named)


def period(pool: Pool) -> Array:
    """It is dated in the period that the question names."""
    index = pool.query.index
    return pool.query.in_period(index.first_day[pool.units], index.last_day[pool.units])


def meaning(pool: Pool) -> Array:
    """One of its passages means much the same as the question. This needs the `semantic` extra."""
    return pool.query.unit_similarity[pool.units]


# These are also given chains of units already read, one to a row, and give a row for each.


def _unmet(table: Array, chains: Array) -> Array:
    """For each chain, the rows of `table` that none of its units has."""
    return 1 - table[:, chains].max(axis=2).T


def _name_idfs(pool: Pool) -> Array:
    return np.array([each.idf * (not each.name.is_attribute) for each in pool.query.names])


def _from_any(chains: Array, leads: Callable[[Array], Array]) -> Array:
    """`leads` gives a row for each of some units. A chain gets the highest of its units' rows."""
    sources = distinct(chains.ravel())
    return leads(sources)[sources.searchsorted(chains)].max(axis=1)


def new_words(pool: Pool, chains: Array) -> Array:
    """One of its passages has the terms that are still missing."""
    return pool.best_window(_unmet(pool.in_best_window, chains) * pool.weights)


def new_title_words(pool: Pool, chains: Array) -> Array:
    """Its title has terms that no title so far has."""
    return np.dot(_unmet(pool.in_title, chains) * pool.weights, pool.in_title)


def new_clause(pool: Pool, chains: Array) -> Array:
    """It answers some part of the question better than anything so far."""
    answered = pool.clauses[:, chains].max(axis=2).T
    return np.max(pool.clauses - answered[:, :, None], axis=1, initial=0)


def new_names(pool: Pool, chains: Array) -> Array:
    """It has an entity of the question that is still missing."""
    return np.dot(_unmet(pool.named, chains) * _name_idfs(pool) / pool.query.scale, pool.named)


def new_subject(pool: Pool, chains: Array) -> Array:
    """It is the first to be about one of the question's entities."""
    idfs = _name_idfs(pool) / np.log(pool.query.index.units + 1)
    return np.dot(_unmet(pool.about, chains) * idfs, pool.about)


def same_scope(pool: Pool, chains: Array) -> Array:
    """It keeps to the product or project asked about, which no earlier unit can do for it."""
    return np.tile(scope(pool), (len(chains), 1))


def explains(pool: Pool, chains: Array) -> Array:
    """It is about an entity that the chain mentions, or it is a document that the chain cites."""
    return _from_any(chains, pool.bridges.explaining)


def shares(pool: Pool, chains: Array) -> Array:
    """It has a rare entity in common with the chain."""
    return _from_any(chains, pool.bridges.sharing)


def title_named(pool: Pool, chains: Array) -> Array:
    """The chain has the words of its title, though the map may not know them as one name."""
    is_new = pool.query.term_of_token[pool.title_tokens] < 0
    titled, column = distinct(pool.title_tokens), np.zeros(2**16, np.int32)  # 0 for all others
    column[titled] = np.arange(1, len(titled) + 1)

    def leads(sources: Array) -> Array:
        places, row = ranges(*pool.token_owner.searchsorted([sources, sources + 1]))
        has = np.zeros((len(sources), len(titled) + 1), bool)
        has[row, column[pool.tokens[places]]] = True
        is_given = has[:, column[pool.title_tokens]]
        given, share = pool.title_share(is_given)
        adds, _ = pool.title_share(is_given & is_new)
        return share**2 * np.minimum(1, given / 2) * (adds > 0)

    return _from_any(chains, leads)


def same_time(pool: Pool, chains: Array) -> Array:
    """It was written within days of something in the chain."""
    date = pool.query.index.first_day[pool.units]
    day = periods.in_days(date)
    return _from_any(
        chains, lambda sources: np.exp(-abs(day - day[sources, None]) / TUNING.days) * (date > 0)
    )


OWN = (
    words,
    coverage,
    opening,
    window,
    adjacency,
    clause,
    title,
    brevity,
    names,
    all_names,
    subject,
    scope,
    period,
    meaning,
)
ADDED = (
    *(new_words, new_title_words, new_clause, new_names, new_subject),
    *(explains, shares, title_named, same_scope, same_time),
)
