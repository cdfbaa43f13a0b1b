"""`audit replay`: recompute one round."""

import re
from pathlib import Path
from typing import Annotated

from typer import Typer

from audit.cli import options
from audit.cli.output import exit_with, print_json, show

app = Typer()


@app.command()
def replay(
    round_id: Annotated[str, options.argument("ROUND_ID|BUNDLE")],
    key_file: options.Key = None,
    receipt_files: options.Receipts = None,
    witnesses: options.RequiredWitnesses = None,
    server: options.Server = None,
    token: options.Token = None,
    as_json: options.Json = False,
) -> None:
    """Recompute a round from its seeds, and check its records.

    Give the ID of a round in the log, or a bundle: the file of evidence for one round, which `audit
    log export` writes. The first few digits of an ID are enough, if no other round starts with
    them.
    """
    from audit.log_io import files
    from audit.log_io.views.replay import BUNDLE_LIMITS, replay_document, replay_json
    from engine.home import Home

    home, limits = Home.from_environment(), None
    receipts = files.read_receipts(receipt_files or ())
    witness_keys = files.read_witness_keys(witnesses or ())
    if server is not None:
        from audit.service.remote import Remote

        result = Remote(server, token).replay(
            round_id, files.required_root(home, key_file), receipts, witness_keys
        )
        limits = BUNDLE_LIMITS
    elif Path(round_id).is_file() or re.search(r"[./\\]", round_id):
        from audit.verify.replay import replay as replay_evidence

        evidence = files.read_bundle(Path(round_id))
        result = replay_evidence(
            evidence, files.required_root(home, key_file), receipts, witness_keys
        )
        limits = BUNDLE_LIMITS
    else:
        from audit.log_io.rounds import replay_round
        from engine.store.database import Database

        with Database.for_reading(home) as database, database.reading() as log:
            result = replay_round(
                log, round_id, files.trusted_root(home, key_file), receipts, witness_keys
            )
    if as_json:
        print_json(replay_json(result, limits))
    else:
        show(replay_document(result, limits))
    exit_with(result.verdict)
