"""What can be checked of deploy/ without starting it. `.ci/deployment` does that."""

import yaml
from sites import CHECKOUT


def load(path):
    return yaml.safe_load((CHECKOUT / path).read_text(encoding="utf-8"))


def test_the_deployed_instance_is_as_private_as_the_shipped_one():
    deployed = load("deploy/dagster.yaml")
    assert deployed == {"storage": deployed["storage"], **load("templates/dagster.yaml")}


def test_ports_are_published_on_loopback_only():
    services = load("deploy/compose.yaml")["services"].values()
    ports = [port for each in services for port in each.get("ports", ())]
    assert {port.partition(":")[0] for port in ports} == {"127.0.0.1"}
