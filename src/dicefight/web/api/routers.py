"""Every part of the API. Routes are tried in order, so the busiest come first."""

from importlib import import_module

_PARTS = """moves fights accounts admin characters entries game_logs house_rules imports odds records rulebooks
    tournaments"""
ROUTERS = [import_module(f"dicefight.web.api.{each}").router for each in _PARTS.split()]
