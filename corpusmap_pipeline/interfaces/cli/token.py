"""Make, list or revoke the tokens for `corpusmap serve`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="whose it is; leave it out to list them")
    add(
        "--audience", metavar="NAME", help="the audience whose map it opens (default: the open map)"
    )
    add("--curator", action="store_true", help="it may also save corrections to that map")
    add("--revoke", action="store_true", help="stop this token at once")
    add("--tokens", type=Path, metavar="FILE", help="the tokens (default: beside the map)")


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.server.tokens import Tokens

    tokens = Tokens.of(map_dir(args).resolve(), args.tokens)
    if args.name is None:
        if args.revoke or args.audience or args.curator:
            raise CorpusMapError("name the token, as in corpusmap token mira")
        lines = [f"{each.name}  {each}, since {each.made}" for each in tokens.grants()]
        print("\n".join(lines) or f"There are no tokens in {tokens.path}.")
    elif args.revoke:  # this needs no settings, so no mistake in them can hold it up
        tokens.revoke(args.name)
        print(f"Revoked the token of {args.name}.")
    else:
        token = tokens.make(args.name, _audience(args), args.curator)
        print(f"This token {tokens.grant_of(token)}. It is shown only now:\n{token}")


def _audience(args: Namespace) -> str | None:
    from corpusmap_pipeline.interfaces.server.maps import locate_served

    project = locate_served(args.map, args.config)
    if args.audience is not None and args.audience not in project.settings.audiences:
        hint = did_you_mean(args.audience, project.settings.audiences)
        raise CorpusMapError(f"no [audiences.{args.audience}] in the settings; {hint}")
    return args.audience or project.audience
