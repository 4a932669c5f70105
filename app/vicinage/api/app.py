"""Assembles the HTTP service."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from vicinage.api import errors, health, metrics, pages, traffic
from vicinage.api.guard import Guard
from vicinage.api.public import geographies as public_geographies
from vicinage.api.public import page, tiles, visits
from vicinage.api.public.tile_cache import TileCache
from vicinage.api.research import (
    accounts,
    bundles,
    communities,
    consensus,
    files,
    forms,
    geographies,
    health_map,
    jobs,
    keys,
    outputs,
    respondents,
    shapes,
    sign_in,
    studies,
    traits,
)
from vicinage.db.connection import POOL_SIZE
from vicinage.jobs.recovery import sweep_until

# Each router carries its whole path.
_ROUTERS = (
    tiles.router,
    visits.router,
    page.router,
    health.router,
    metrics.router,
    public_geographies.router,
    geographies.router,
    studies.router,
    respondents.router,
    traits.router,
    pages.router,
    sign_in.router,
    accounts.router,
    keys.router,
    files.router,
    forms.router,
    health_map.router,
    jobs.router,
    outputs.router,
    shapes.router,
    consensus.router,
    bundles.router,
    communities.router,
)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    stopped = threading.Event()
    threading.Thread(target=sweep_until, args=(stopped,), daemon=True).start()
    sharing = asyncio.create_task(traffic.keep_sharing(app.state.traffic))
    yield
    sharing.cancel()
    stopped.set()


def create_app() -> FastAPI:
    app = FastAPI(
        title="Vicinage",
        summary="Drawn neighborhoods, consensus communities and vote by group.",
        version=version("vicinage"),
        lifespan=_lifespan,
        responses=errors.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        # The stock reference pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.connection_slots = asyncio.Semaphore(POOL_SIZE)
    app.state.tiles = TileCache(app.state.connection_slots)
    errors.handle_errors(app)
    app.add_middleware(Guard)
    app.state.traffic = traffic.Counts(float)
    app.add_middleware(traffic.CountRequests, app.state.traffic)
    for router in _ROUTERS:
        app.include_router(router)
    app.mount("/static", pages.Assets(directory=pages.STATIC, check_dir=False))
    return app
