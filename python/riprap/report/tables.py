"""The report's numbers, as text."""

from dataclasses import dataclass

from riprap.report.plot import families
from riprap.report.result import Json, Run
from riprap.report.units import MISSING, show, show_spread

# Name in summary.json: label and unit. A figure that is not listed is still shown, under its own name.
RESULTS = {
    "peak_friction_angle_deg": ("Peak friction angle", "°"),
    "measured_peak_deg": ("Measured peak friction angle", "°"),
    "misfit_total": ("Misfit", "%"),
    "misfit_q": ("Misfit in deviator stress", "%"),
    "misfit_friction_angle_deg": ("Misfit in friction angle", "%"),
    "misfit_volumetric_strain": ("Misfit in volumetric strain", "%"),
    "misfit_pore_pressure": ("Misfit in pore pressure", "%"),
    "misfit_shear_stress": ("Misfit in shear stress", "%"),
    "misfit_stress_ratio": ("Misfit in stress ratio", "%"),
    "misfit_vertical_displacement": ("Misfit in the plate's rise", "%"),
    "misfit_axial_strain": ("Misfit in axial strain", "%"),
    "misfit_void_ratio": ("Misfit in void ratio", "%"),
    "misfit_stress_xx": ("Misfit in lateral stress", "%"),
    "misfit_coverage": ("Part of the measured curve covered", "%"),
    "peak_axial_strain": ("Axial strain at the peak", "%"),
    "peak_shear_displacement": ("Displacement at the peak", "m"),
    "peak_shear_stress": ("Peak shear stress", "Pa"),
    "peak_major_stress": ("Major stress at the peak", "Pa"),
    "peak_intermediate_stress": ("Intermediate stress at the peak", "Pa"),
    "peak_minor_stress": ("Minor stress at the peak", "Pa"),
    "peak_deviator_stress": ("Peak deviator stress", "Pa"),
    "peak_stress_ratio": ("Peak stress ratio", ""),
    "b": ("Intermediate stress ratio b", ""),
    "k0": ("Earth pressure at rest K₀", ""),
    "unloaded_k0": ("K₀ after unloading", ""),
    "constrained_modulus": ("Constrained modulus", "Pa"),
    "compression_index": ("Compression index", ""),
    "swelling_index": ("Swelling index", ""),
    "cycles_to_liquefaction": ("Cycles to liquefaction", ""),
    "liquefaction_strain": ("Strain at liquefaction", "%"),
    "cyclic_stress_ratio": ("Cyclic stress ratio", ""),
    "double_amplitude_strain": ("Double amplitude of strain", "%"),
    "secant_modulus": ("Secant modulus", "Pa"),
    "damping_ratio": ("Damping ratio", "%"),
    "final_pore_pressure": ("Final pore pressure", "Pa"),
    "final_mean_stress": ("Final mean stress", "Pa"),
    "repose_angle_deg": ("Angle of repose", "°"),
    "heap_height": ("Heap height", "m"),
    "normal_stress": ("Normal stress", "Pa"),
    "final_friction_angle_deg": ("Final friction angle", "°"),
    "peak_dilation_angle_deg": ("Peak dilation angle", "°"),
    "small_strain_modulus": ("Small-strain modulus", "Pa"),
    "initial_void_ratio": ("Initial void ratio", ""),
    "final_void_ratio": ("Final void ratio", ""),
    "final_volumetric_strain": ("Final volumetric strain", "%"),
    "max_vertical_displacement": ("Largest rise", "m"),
    "final_vertical_displacement": ("Final rise", "m"),
    "final_band_rotation_deg": ("Final rotation in the band", "°"),
    "initial_coordination": ("Initial coordination", ""),
    "final_coordination": ("Final coordination", ""),
    "final_mean_rotation_deg": ("Final mean rotation", "°"),
    "final_fabric_anisotropy": ("Final fabric anisotropy", ""),
    "crushing_stress": ("Stress at which crushing begins", "Pa"),
    "final_relative_breakage": ("Final relative breakage", ""),
    "final_pieces": ("Pieces at the end", ""),
    "cement_bridges": ("Bridges of cement laid", ""),
    "final_cement_bridges": ("Bridges of cement left", ""),
    "impacts": ("Impacts", ""),
    "first_impact_time": ("Time of the first impact", "s"),
    "impact_energy_lost": ("Energy lost in impacts", "J"),
}
QUALITY = {
    "mean_overlap": ("Mean overlap, over the diameter", "%"),
    "max_overlap": ("Largest overlap, over the diameter", "%"),
    "inertial_number": ("Inertial number", ""),
    "step_ratio": ("Step, over the stable step", ""),
    "stress_error": ("Error in controlled stresses", "%"),
    "energy_error": ("Energy gap, over the work", "%"),
    "refresh_energy": ("Energy from refreshes, over the work", "%"),
    "energy_gain": ("Energy gained, over the work", "%"),
    "added_mass": ("Added mass, over the grains' own", "%"),
    "solver_residual": ("Residual of the contact solver", ""),
    "inverted_cells": ("Cells that are inside out", ""),
    "mass_error": ("Change in an Eulerian body's mass", "%"),
    "cell_overlap": ("Overlap of an Eulerian body, in cells", ""),
    "self_contact": ("Eulerian bodies that touch themselves", ""),
    "thin_part": ("Surface on parts under three cells thick", "%"),
    "escaped": ("Escaped grains", ""),
    "unbalanced_force": ("Unbalanced force ratio", ""),
    "joint_error": ("Gap in a joint, over its links' size", ""),
    "step_error": ("Error of a step, relative", ""),
    "deflection": ("Deflection of a flexible part, over its size", "%"),
    "spin_ratio": ("Spin of a flexible part, over its first frequency", ""),
}
WITHOUT_GRAINS = {
    "mean_overlap": ("Mean overlap, over the body's size", "%"),
    "max_overlap": ("Largest overlap, over the body's size", "%"),
}
MECHANISM = {
    "freedoms": ("Degrees of freedom", ""),
    "redundant_constraints": ("Redundant constraints", ""),
    "rejected_steps": ("Rejected steps", ""),
}
MOST_FREQUENCIES = 3
MOST_FLEXIBLE_PARTS = 6
SPECIMEN = {
    "size": ("Size", "m"),
    "mean_diameter": ("Mean diameter", "m"),
    "void_ratio": ("Void ratio", ""),
    "porosity": ("Porosity", ""),
    "max_overlap": ("Largest overlap, over the diameter", "%"),
}

Labels = dict[str, tuple[str, str]]


@dataclass
class Row:
    label: str
    cells: list[str]
    flagged: tuple[int, ...] = ()  # the cells that are past a bound


def plain_label(name: str) -> tuple[str, str]:
    return name.removesuffix("_deg").replace("_", " ").capitalize(), "°" if name.endswith("_deg") else ""


def describe(labels: Labels, sections: list[Json]) -> list[tuple[str, str, str]]:
    """Name, label and unit of each figure that some section has."""
    present = dict.fromkeys(name for section in sections for name in section)
    names = [name for name in labels if name in present] + [name for name in present if name not in labels]
    return [(name, *labels.get(name, plain_label(name))) for name in names]


def show_all(value: object, unit: str) -> str:
    return " × ".join(show(item, unit) for item in value) if isinstance(value, list) else show(value, unit)


def figure_rows(labels: Labels, sections: list[Json]) -> list[Row]:
    return [
        Row(label, [show_all(section.get(name), unit) for section in sections])
        for name, label, unit in describe(labels, sections)
    ]


def result_rows(runs: list[Run]) -> list[Row]:
    return figure_rows(RESULTS, [run.figures for run in runs])


def ensemble_rows(runs: list[Run]) -> list[Row]:
    """A column for each set of runs that differ only in their seed. The first row names them."""
    named = [(family.label, family.runs[0].ensemble) for family in families(runs)]
    ensembles = [ensemble for _, ensemble in named if ensemble]
    rows = [Row("Result", [f"{label} ({ensemble.count} runs)" for label, ensemble in named if ensemble])]
    for name, label, unit in describe(RESULTS, [ensemble.mean for ensemble in ensembles]):
        cells = [
            MISSING if one.mean.get(name) is None else show_spread(one.mean[name], one.standard_deviation[name], unit)
            for one in ensembles
        ]
        rows.append(Row(label, cells))
    return rows if len(rows) > 1 else []


def is_past(value: float | None, bound: float | None) -> bool:
    return value is not None and bound is not None and value > bound


def quality_rows(runs: list[Run]) -> list[Row]:
    """A cell a run, and then the bound."""
    rows = []
    labels = QUALITY | (WITHOUT_GRAINS if all(run.is_animated_alone for run in runs) else {})
    for name, label, unit in describe(labels, [run.section("quality") for run in runs]):
        pairs = [(run.section("quality").get(name), run.section("quality_bounds").get(name)) for run in runs]
        bounds = " or ".join(dict.fromkeys(show(bound, unit) for _, bound in pairs if bound is not None))
        past = [index for index, pair in enumerate(pairs) if is_past(*pair)]
        rows.append(Row(label, [*(show(value, unit) for value, _ in pairs), bounds or MISSING], tuple(past)))
    return rows


def stage_rows(run: Run) -> list[Row]:
    stages = list(run.summary.get("stages", []))
    if preparation := run.section("preparation"):
        stages.insert(0, {**preparation, "name": "preparation", "type": "reused" if preparation.get("reused") else ""})
    columns = [("steps", ""), ("step", "s"), ("duration", "s"), ("seconds", "s")]
    return [
        Row(stage["name"], [stage.get("type") or MISSING, *(show(stage.get(name), unit) for name, unit in columns)])
        for stage in stages
    ]


def mechanism_rows(run: Run) -> list[Row]:
    mechanism = run.section("mechanism")
    if not mechanism:
        return []
    parts = list(mechanism.get("free_frequencies", {}).items())[:MOST_FLEXIBLE_PARTS]
    return [
        Row("Integrator", [mechanism.get("integrator", MISSING)]),
        *figure_rows(MECHANISM, [{name: mechanism[name] for name in MECHANISM if name in mechanism}]),
        *(
            Row(f"Lowest free frequencies of {name}", [", ".join(show(one, "Hz") for one in all_[:MOST_FREQUENCIES])])
            for name, all_ in parts
        ),
    ]


def fact_rows(run: Run) -> list[Row]:
    names = {
        "version": "Riprap version",
        "threads": "Threads",
        "ranks": "Ranks",
        "instruction_set": "Instruction set",
        "state_hash": "State hash",
    }
    return [
        *figure_rows({}, [{"grains": run.summary["grains"]} if run.summary.get("grains") else {}]),
        *figure_rows(SPECIMEN, [run.section("specimen")]),
        *mechanism_rows(run),
        *(Row(label, [str(run.summary[name])]) for name, label in names.items() if name in run.summary),
        *([Row("Device", [str(run.summary["device"]["name"])])] if "device" in run.summary else []),
    ]
