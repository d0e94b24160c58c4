"""Trains a small GLiNER on invented sentences, so that tests run the real library.

It knows three labels and nothing zero-shot. `python tiny_gliner.py FOLDER` saves one.
"""

import random
import re
import sys
from pathlib import Path
from typing import Any

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
STEPS = 220
NAMES = {
    "person": (
        "Mira Tomas Priya Ingrid Kwame Elena Hiro Samuel Nadia Oscar Lucia Ahmed Grace Victor",
        "Osei Novak Raman Berg Mensah Duarte Tanaka Clarke Haddad Lind Moreno Khan Park Silva",
    ),
    "organisation": (
        "Northwind Marlowe Halden Bluefin Corvid Tidewater Acme Vantage Orchard Summit Redwood",
        "Logistics Pharmacies Bank Labs Foods Systems Holdings Industries University Airlines",
    ),
    "place": ("Lisbon Oslo Nairobi Osaka Toronto Ghana Leeds Peru Berlin Denver Norway Paris",),
}
OTHER_LABELS = "team project product component technology standard ticket event work".split()  # noqa: SIM905
CLAUSES = (
    "{person} met {person} in {place}.",
    "{organisation} signed the contract on Monday.",
    "The report was approved by {person} of {organisation}.",
    "We ship to {organisation} from {place}.",
    "{person}: please check the logs before the release.",
    "Owner: {person}",
    "The office in {place} is closed this week.",
    "Ask {person} about the invoice, or write to {organisation}.",
    "Commit {hash} fixes the retry loop.",
    "{hash} {hash}",
    "Latency rose to 950 ms (p95) after the deploy; nobody was paged.",
    "## Next steps - review the draft, update the dashboard and close the ticket",
    "The customer asked whether the team could keep their data for 30 days.",
)


def example(chance: random.Random) -> dict[str, Any]:
    words: list[str] = []
    spans = []
    for piece in re.findall(r"\{\w+\}|\w+|\S", " ".join(chance.sample(CLAUSES, 2))):
        if (label := piece.strip("{}")) in NAMES and piece != label:
            name = [chance.choice(part.split()) for part in NAMES[label]]
            spans.append([len(words), len(words) + len(name) - 1, label])
            words += name
        else:
            words.append(f"{chance.getrandbits(40):x}" if piece == "{hash}" else piece)
    return {"tokenized_text": words, "ner": spans}


def train(folder: Path) -> Path:
    import torch
    from gliner import GLiNER

    chance = random.Random(0)
    torch.manual_seed(0)
    # A label is known by its own first subword, which the encoder already understands.
    # The encoder and the head are both half as wide as those of the default model.
    shape = {"hidden_size": 256, "embed_ent_token": False}
    model = GLiNER.from_config({"model_name": ENCODER, **shape})
    collate = model.data_collator_class(model.config, model.data_processor, prepare_labels=True)
    # Only the head learns: that is quick, and the encoder still reads long texts and new names.
    model.model.token_rep_layer.bert_layer.requires_grad_(False)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-3, STEPS, pct_start=0.15)
    loss = torch.nn.BCEWithLogitsLoss(reduction="sum", pos_weight=torch.tensor(3))
    for _ in range(STEPS):
        labels = [*NAMES, *chance.sample(OTHER_LABELS, chance.randrange(6))]
        chance.shuffle(labels)
        batch = collate([example(chance) for _ in range(4)], entity_types=[labels] * 4)
        # The library's own loss is clamped, so it gives no gradient for a confident mistake.
        wanted, real = batch.pop("labels"), batch["span_mask"]
        scores = model(**batch).logits.flatten(1, 2)
        loss(scores[real], wanted[real]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    model.save_pretrained(folder, safe_serialization=True)
    return folder


if __name__ == "__main__":
    train(Path(sys.argv[1]))
