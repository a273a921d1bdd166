"""Importing all of a package's modules, so that what they define is found without a list."""

import importlib
import pkgutil
from types import ModuleType


def modules_under(package: str) -> list[ModuleType]:
    """Import a package's modules, and those of the packages inside it."""
    found = pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
    return [importlib.import_module(module.name) for module in found]


def modules_in(package: str) -> list[ModuleType]:
    """Import a package's modules in name order, so that adding a feature means adding a file."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [importlib.import_module(f"{package}.{module.name}") for module in found]
