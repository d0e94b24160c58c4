from sites import state

from corpusmap_pipeline import open_map

NOTICE = (
    "## Notice\n\n"
    "This paper follows the usual form, and binds nobody until the board has signed it.\n"
)
ANSWER = (
    "## Does this change the insurance, the lease or any other agreement that binds the depot?\n"
    "<!-- Say which agreements change, and who must be told about it before the work starts. -->\n"
    "No.\n\n"
)
TOPICS = ("roof", "doors", "crane", "yard", "gate")


def rows(site, query):
    return open_map(site.map).sql(query).rows()


def test_a_shared_heading_is_no_title_and_a_readme_is_named_for_its_folder(site):
    site.write({f"plans/{topic}/README.md": f"# Proposal\n\nMend the {topic}." for topic in TOPICS})
    site.write({f"drafts/v{n}.md": f"# The depot's new roof\n\nDraft {n}." for n in range(5)})
    site.write({f"copies/{n}.md": "# Lunch menu\n\nSoup." for n in range(5)})
    site.write({"calls/2026-03-09.md": "# Proposal\n\nCall.", "fleet/index.md": "Six vans."})
    site.refresh()
    titles = dict(rows(site, "SELECT file, title FROM documents"))
    assert [titles[f"plans/{topic}/README.md"] for topic in TOPICS] == list(TOPICS)
    assert titles["calls/2026-03-09.md"] == "calls / 2026-03-09"
    assert titles["fleet/index.md"] == "fleet"
    assert (titles["drafts/v1.md"], titles["copies/1.md"]) == ("The depot's new roof", "Lunch menu")


def test_text_that_many_different_documents_repeat_is_no_evidence(site):
    papers = {f"{topic}.md": f"# The {topic}\n\n{ANSWER}{NOTICE}" for topic in TOPICS}
    query = "SELECT heading FROM sections WHERE NOT is_evidence"
    site.write({f"copies/{n}.md": papers["roof.md"] for n in range(5)})
    site.write(
        {f"drafts/{n}.md": f"# The new roof plan\n\nDraft {n}.\n\n{NOTICE}" for n in range(5)}
    )
    site.refresh()
    assert rows(site, query) == []
    site.write(papers).refresh()
    assert {heading.split(" > ")[1] for (heading,) in rows(site, query)} == {"Notice"}
    assert state(site.map) == state(site.rebuilt())
