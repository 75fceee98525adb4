"""Every page. Routes are tried in order, so the busiest come first."""

from importlib import import_module

_PAGES = """fight account admin characters doors entrant game_log house_rules imports lobby odds organiser records rules
    start tournaments"""
ROUTERS = [import_module(f"dicefight.web.pages.{each}").router for each in _PAGES.split()]
