"""Installs from conda-forge what Debian lacks. Its arguments are a folder and the packages."""
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str, *packages: str) -> None:
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


asyncio.run(main(*sys.argv[1:]))
