"""The site's routes. Each sees only the map that the caller's grant selects."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from urllib.parse import parse_qsl
from weakref import WeakKeyDictionary

import anyio
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.queues import FairQueue, Queues
from corpusmap_pipeline.interfaces.server import curation, gate, review
from corpusmap_pipeline.interfaces.server.curation import Correction, Curation
from corpusmap_pipeline.interfaces.server.maps import Maps, Unavailable
from corpusmap_pipeline.interfaces.server.tokens import Grant, Tokens
from corpusmap_pipeline.interfaces.site import rendering
from corpusmap_pipeline.interfaces.site.questions import Question
from corpusmap_pipeline.interfaces.site.rendering import Frame
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.interfaces.site.views import Part, Views

REVIEWED_ON_A_PAGE = 50
MOST_OFFSET = 1_000_000
SIGNED_IN_SECONDS = 30 * 24 * 3600
FORM_SECONDS = 10
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript"}
_LINES = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


@dataclass(frozen=True)
class Visit:
    request: Request
    grant: Grant
    views: Views
    fields: QueryParams  # of the address, or of the form that was posted

    @property
    def offset(self) -> int:
        given = self.fields.get("offset", "")
        return min(int(given), MOST_OFFSET) if re.fullmatch("[0-9]{1,9}", given) else 0


def frame_of(grant: Grant) -> Frame:
    return Frame(viewer=grant.name, may_curate=grant.may_curate)


def back_address(fields: QueryParams) -> str:
    """Where a form says to go next, if that is on this site."""
    return back if _OWN_ADDRESS.fullmatch(back := fields.get("back", "")) else "/"


async def _form(request: Request) -> QueryParams:
    with anyio.move_on_after(FORM_SECONDS):
        body = await request.body()
        return QueryParams(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    raise HTTPException(408, "The form took too long to arrive.")


class Site:
    def __init__(self, maps: Maps, tokens: Tokens) -> None:
        self.maps, self.tokens = maps, tokens
        self._saving, self._reviewing = Lock(), Lock()
        self._reviews: WeakKeyDictionary[Snapshot, list[review.Item]] = WeakKeyDictionary()

    def routes(self, queues: Queues) -> list[Route]:
        page = partial(self._endpoint, queues.reads)
        return [
            Route("/", page(lambda visit: visit.views.home())),
            Route("/search", self._endpoint(queues.searches, self.search)),
            Route("/entities/{folder}", page(self.folder)),
            Route("/entities/{folder}/{name}", page(self.entity)),
            Route("/documents/{doc_id:path}", page(self.document)),
            Route("/review", page(self.review)),
            Route("/corrections", page(self.correct), methods=["POST"]),
            Route("/sign-in", self.sign_in, methods=["GET", "POST"]),
            Route("/sign-out", self.sign_out, methods=["POST"]),
            *(Route(f"/static/{name}", partial(_static, name)) for name in rendering.STATIC),
        ]

    def _endpoint(
        self, queue: FairQueue, view: Callable[[Visit], str | Response]
    ) -> Callable[[Request], Awaitable[Response]]:
        def answer(request: Request, fields: QueryParams) -> Response:
            grant = request.state.grant
            views = Views(self.maps.snapshot(grant.audience), frame_of(grant))
            try:
                reply = view(Visit(request, grant, views, fields))
            except CorpusMapError as error:
                page = views.frame.render(
                    "message", "That did not work", message=str(error), back=back_address(fields)
                )
                return HTMLResponse(page, 400)
            return HTMLResponse(reply.encode(errors="replace")) if isinstance(reply, str) else reply

        async def endpoint(request: Request) -> Response:
            fields = await _form(request) if request.method == "POST" else request.query_params
            return await queue.run(request.state.grant.name, partial(answer, request, fields))

        return endpoint

    def search(self, visit: Visit) -> str:
        return visit.views.search(Question.of(visit.fields), visit.offset)

    def folder(self, visit: Visit) -> str:
        if (name := visit.request.path_params["folder"]) not in visit.views.snapshot.folders:
            raise HTTPException(404)
        return visit.views.folder(name, visit.offset)

    def entity(self, visit: Visit) -> str | Response:
        snapshot, path = visit.views.snapshot, visit.request.path_params
        name, month = path["name"].removesuffix(".md"), visit.fields.get("month", "")
        for entity in snapshot.index.entity_by_page[f"entities/{path['folder']}/{name}.md"]:
            values = {}
            if visit.grant.may_curate:
                saved = self._curation(visit).about(snapshot.index.aliases(entity))
                names = curation.in_use_first(snapshot.own_names(entity), saved)
                values = {"own_names": names, "saved": saved, "types": [*snapshot.folders]}
            return visit.views.entity(int(entity), month, visit.offset, **values)
        match snapshot.successors(name):
            case []:
                raise HTTPException(404)
            case [successor]:
                page = snapshot.index.page[successor]
                return RedirectResponse(visit.views.frame.at.entity(page, month=month), 302)
            case several:
                return visit.views.choice(several)

    def document(self, visit: Visit) -> str:
        index = visit.views.snapshot.index
        if not len(docs := index.doc_by_id[visit.request.path_params["doc_id"]]):
            raise HTTPException(404)
        lines = _LINES.fullmatch(visit.fields.get("lines", ""))
        cited = (int(lines[1]), int(lines[2] or lines[1])) if lines else None
        return visit.views.document(int(index.doc_unit[docs[0]]), cited)

    def _curation(self, visit: Visit) -> Curation:
        if not visit.grant.may_curate:
            raise HTTPException(403, "This token may read the map, but not correct it.")
        return Curation(self.maps.project(visit.grant.audience))

    def review(self, visit: Visit) -> str:
        saved, snapshot = self._curation(visit).saved, visit.views.snapshot
        with self._reviewing:
            if snapshot not in self._reviews:
                self._reviews[snapshot] = review.items(snapshot.map.folder)
        items = self._reviews[snapshot]
        part = Part(visit.offset, REVIEWED_ON_A_PAGE, len(items))
        return visit.views.frame.render(
            "review", "Review", items=items[part.rows], part=part, saved=saved
        )

    def correct(self, visit: Visit) -> Response:
        fields = visit.fields
        with self._saving:
            saved, names = self._curation(visit), fields.getlist("name")
            if "into" in fields:
                names = [curation.own_name(visit.views.snapshot, fields["into"]), *names]
                if len(set(names)) < len(names):
                    raise CorpusMapError("that is the same name; give another entity's")
            correction = Correction.checked(fields.get("kind", ""), names)
            try:
                (saved.undo if "undo" in fields else saved.add)(correction)
            except OSError as error:
                raise Unavailable(f"{error}; set corrections_folder to a writable one") from None
        return RedirectResponse(back_address(fields), 303)

    async def sign_in(self, request: Request) -> Response:
        if request.method != "POST":
            return gate.sign_in_page("/", status=200)
        fields = await _form(request)
        token, back = fields.get("token", "").strip(), back_address(fields)
        if not self.tokens.grant_of(token):
            return gate.sign_in_page(back, "That token is unknown, or has been revoked.")
        response = RedirectResponse(back, 303)
        # Behind a proxy, only the page's own origin shows that the browser uses HTTPS.
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            gate.cookie_name(request), token, SIGNED_IN_SECONDS, secure=is_secure, httponly=True
        )
        return response

    async def sign_out(self, request: Request) -> Response:
        response = RedirectResponse("/sign-in", 303)
        response.delete_cookie(gate.cookie_name(request))
        return response


async def _static(name: str, _: Request) -> Response:
    return Response(rendering.static(name), media_type=_MEDIA_TYPES[name.rpartition(".")[2]])
