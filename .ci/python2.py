"""Installs conda-forge's Python 2.7 in a folder. RPython needs it, and Debian has none."""
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str) -> None:
    records = await solve(["conda-forge"], ["python=2.7", "pip"], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


asyncio.run(main(sys.argv[1]))
