"""Compare cfnrisk's SAM expansion with that of aws-sam-translator.

Usage: check_sam.py CFNRISK PATH...

For each SAM template below the paths, the logical IDs and types must be the same. Where a folder has
an old and a new template, the impacts must also be those of the translator's two outputs. The hash in
an API deployment's ID is left out: cfnrisk does not render the API's definition as SAM does.
"""

import json
import logging
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

os.environ.update(
    AWS_DEFAULT_REGION="us-east-1",
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="test",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
)

from samtranslator.model.exceptions import InvalidDocumentException
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

Template = dict[str, Any]
LOCATIONS = ("CodeUri", "ContentUri", "DefinitionUri")


def packaged(path: Path) -> Template:
    """The template as `sam package` would leave it."""
    template: Template = json.loads(json.dumps(yaml_parse(path.read_text()), default=str))  # type: ignore[no-untyped-call]
    shared = template.get("Globals", {}).get("Function", {})
    for resource in template["Resources"].values():
        own = resource.setdefault("Properties", {})
        if resource["Type"] == "AWS::Serverless::Function" and not {"InlineCode", "ImageUri"} & own.keys():
            own.setdefault("CodeUri", shared.get("CodeUri", "."))
        if resource["Type"] == "AWS::Serverless::Application" and isinstance(own["Location"], dict):
            own["Location"] = f"https://example.com/{own['Location']['SemanticVersion']}"
        for key in LOCATIONS:
            if isinstance(own.get(key), str) and not own[key].startswith("s3://"):
                own[key] = f"s3://code/{own[key]}"
    return template


def translated(template: Template) -> Template:
    return Translator({}, Parser()).translate(json.loads(json.dumps(template)), {})


def changes(binary: str, old: Template, new: Template) -> set[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("old.json", "new.json")]
        for path, template in zip(paths, (old, new), strict=True):
            path.write_text(json.dumps(template))
        command = [binary, "diff", *map(str, paths), "--region", "us-east-1", "--format", "json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    found = report["stacks"][0]["changes"]
    return {(re.sub("Deployment[0-9a-f]{10}$", "Deployment", c["id"]), c["type"], c["impact"]) for c in found}


def comparisons(roots: list[str]) -> Iterator[tuple[Path, Template, Template]]:
    """Each template against an empty one, and each old one against the new one beside it."""
    paths = (path for root in roots for path in sorted(Path(root).rglob("*.yaml")))
    for path in paths:
        if "AWS::Serverless::" in path.read_text():
            yield path, {"Resources": {"None": {"Type": "AWS::SNS::Topic"}}}, packaged(path)
            if path.name == "new.yaml":
                yield path.parent, packaged(path.with_name("old.yaml")), packaged(path)


def main() -> int:
    logging.disable()
    binary, *roots = sys.argv[1:]
    agreeing, differing, refused = 0, 0, 0
    for name, old, new in comparisons(roots):
        try:
            theirs = changes(binary, translated(old), translated(new))
        except InvalidDocumentException:
            refused += 1
            continue
        ours = changes(binary, old, new)
        agreeing += ours == theirs
        differing += ours != theirs
        if ours != theirs:
            print(f"{name}: only ours {sorted(ours - theirs)}, only theirs {sorted(theirs - ours)}")
    print(f"SAM: {agreeing} agree, {differing} differ, {refused} refused by the translator")
    return int(differing > 0 or agreeing == 0)


if __name__ == "__main__":
    sys.exit(main())
