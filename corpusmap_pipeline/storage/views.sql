-- The public tables, over the stored ones in the schema `stored`.

CREATE VIEW documents AS
SELECT d.doc_id, d.source, d.title, c.text, c.metadata::JSON AS metadata, d.* EXCLUDE (doc_id, source, title)
FROM stored.documents d JOIN stored.contents c USING (doc);

CREATE VIEW sections AS
SELECT d.doc_id, s.* FROM stored.sections s JOIN stored.documents d USING (doc);

CREATE VIEW catalog AS FROM stored.types;

CREATE VIEW skipped AS SELECT path, reason, source FROM stored.skipped;

CREATE VIEW names AS FROM stored.names;

CREATE VIEW registry AS
SELECT r.*, p.page FROM stored.registry r LEFT JOIN stored.pages p USING (entity_id);

CREATE VIEW links AS
SELECT l.entity_id, d.doc_id, l.role IN ('subject', 'about') AS about, l.* EXCLUDE (entity_id)
FROM stored.links l JOIN stored.documents d USING (doc);

CREATE VIEW citations AS
SELECT d.doc_id, t.doc_id AS target_id
FROM stored.citations c JOIN stored.documents d USING (doc) JOIN stored.documents t ON t.doc = c.target;

CREATE VIEW relations AS
SELECT r.entity_id, r.relation, r.target_id, r.value, d.doc_id, d.path, r.line, r.date, r.evidence
FROM stored.relations r LEFT JOIN stored.documents d USING (doc);

CREATE VIEW mentions AS
WITH by_name AS (
    SELECT key, decision, reason, CASE WHEN decision <> 'UNRESOLVED' THEN entity_id END AS entity_id
    FROM stored.names GROUP BY ALL
)
SELECT
    d.doc_id,
    CASE WHEN c.doc IS NULL THEN n.entity_id ELSE c.entity_id END AS entity_id,
    CASE
        WHEN c.doc IS NULL THEN coalesce(n.decision, 'UNRESOLVED')
        WHEN c.entity_id IS NULL THEN 'UNRESOLVED'
        ELSE 'LINK'
    END AS decision,
    coalesce(c.reason, n.reason, 'a web address') AS reason,
    m.*
FROM stored.mentions m
JOIN stored.documents d ON d.doc = m.doc
LEFT JOIN by_name n ON n.key = m.key
LEFT JOIN stored.choices c ON c.doc = m.doc AND c.key = m.key;

CREATE VIEW occurrences AS
WITH named AS (
    SELECT doc, unnest(fields) AS field, unnest(starts) AS start, unnest(surfaces) AS surface
    FROM stored.mentions
), spans AS (
    FROM stored.occurrences
    UNION ALL
    SELECT *, NULL FROM named ANTI JOIN stored.occurrences USING (doc, field, start, surface)
)
SELECT doc_id, field, start::BIGINT AS char_start, start + length(surface) AS char_end, surface, entity_id
FROM spans JOIN stored.documents USING (doc);
