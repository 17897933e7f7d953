# Takes nothing; gives the two simulations of Sağlam and Friggens (2018).


rule run_simulations:
    """Intervals for the mean and for the share of the top 10% of normal samples."""
    input:
        CLAIM,
    output:
        bounds=RESULTS / "simulation/bounds.csv",
        first=RESULTS / "simulation/simulation_1.csv",
        second=RESULTS / "simulation/simulation_2.csv",
        summary=RESULTS / layout.SIMULATION_SUMMARY,
    log:
        LOGS / "run_simulations.log",
    conda:
        "../envs/impact.yaml"
    threads: MANY_THREADS
    resources:
        **requests_of("run_simulations"),
    params:
        quick=SETTINGS.simulation.quick,
        seed=SETTINGS.seed,
        code=fingerprint("run_simulations"),
    message:
        "Simulating"
    script:
        "../scripts/run_simulations.py"


rule draw_simulations:
    """The distributions of the bounds."""
    input:
        bounds=rules.run_simulations.output.bounds,
    output:
        figures=expand(RESULTS / "simulation/simulation_{n}.{kind}", n=[1, 2], kind=["png", "pdf"]),
    log:
        LOGS / "draw_simulations.log",
    localrule: True
    conda:
        "../envs/figures.yaml"
    threads: 1
    resources:
        **requests_of("draw_simulations"),
    params:
        code=fingerprint("draw_simulations"),
    message:
        "Drawing the simulations"
    script:
        "../scripts/draw_simulations.py"


rule simulate:
    input:
        rules.run_simulations.output,
        rules.draw_simulations.output,
