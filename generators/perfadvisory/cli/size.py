"""The size command."""

from pathlib import Path
from typing import Annotated

import typer

from perfadvisory.cli.choices import Form, chosen_pair
from perfadvisory.cli.options import SiteOption

# The options that each use needs, and those that it also allows.
_CLUSTER = {"target", "scenario", "variant", "start", "to"}
_USES = (
    ({"advisory_id", "nodes", "cpu"}, _CLUSTER),
    ({"advisory_id", "vcpus", "cpu"}, _CLUSTER),
    ({"advisory_id", "throughput"}, {"target", "scenario", "objective"}),
    ({"fleet", "topic"}, {"target"}),
    ({"fleet"}, {"target", "advisory", "to"}),
)


def size(
    context: typer.Context,
    advisory_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="The advisory.")] = None,
    nodes: Annotated[int | None, typer.Option(min=1, max=10**6, metavar="N", help="Nodes today.")] = None,
    vcpus: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="For one server: its vCPUs today.")
    ] = None,
    cpu: Annotated[float | None, typer.Option(min=1, max=100, metavar="PCT", help="Peak CPU today.")] = None,
    target: Annotated[
        float | None,
        typer.Option(min=1, max=100, metavar="PCT", help="CPU to stay within, if not the advisory's."),
    ] = None,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Only this scenario or group.")] = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Only this variant.")] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="VERSION", help="The release that you run today.")
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="VERSION", help='The release to move to. For a fleet, also "DATABASE VERSION".'),
    ] = None,
    throughput: Annotated[
        float | None,
        typer.Option(min=0, max=1e18, metavar="X", help="Find the nodes, or the cheapest machine, for it."),
    ] = None,
    objective: Annotated[
        str | None, typer.Option(metavar="TEXT", help='For a choice of hardware: such as "p95 under 5 ms".')
    ] = None,
    fleet: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, metavar="FILE", help="An inventory of clusters."),
    ] = None,
    topic: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --fleet: the change to plan.")
    ] = None,
    advisory: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="With --fleet: a change to plan. Repeat it for several together."),
    ] = None,
    form: Annotated[Form, typer.Option("--format")] = "text",
    site: SiteOption = Path(),
) -> None:
    """Size your own cluster or server, or a fleet of them."""
    if any(figure != figure for figure in (cpu, target, throughput)):
        raise typer.BadParameter("nan is not a number that can be sized")
    given = {name for name, value in context.params.items() if value not in (None, (), [])} - {"form", "site"}
    if not any(needed <= given <= needed | allowed for needed, allowed in _USES):
        raise typer.BadParameter(
            "give ID with --cpu and one of --nodes and --vcpus, ID with --throughput, "
            "or --fleet with either --topic or any of --advisory and --to"
        )
    from perfadvisory.cli import answers

    if fleet:
        answers.for_fleet(site, fleet, topic, list(dict.fromkeys(advisory or ())), to or (), target, form)
        return
    (chosen,) = answers.read(site, [advisory_id or ""])
    if chosen.study == "hardware":
        answers.for_machines(chosen, throughput, target or chosen.target, scenario, objective, form)
    elif throughput is not None:
        if objective or scenario:
            raise typer.BadParameter(
                "with --throughput, --objective and --scenario are for a choice of hardware"
            )
        answers.for_throughput(chosen, throughput, form)
    elif cpu:
        ends = [*(to or ()), *filter(None, [variant])]
        if len(ends) > 1:
            raise typer.BadParameter("give one --to or --variant")
        pair = chosen_pair(chosen, start, next(iter(ends), None))
        answers.for_cluster(
            chosen, pair, scenario, vcpus or nodes or 1, "vCPU" if vcpus else "node", cpu, target, form
        )
