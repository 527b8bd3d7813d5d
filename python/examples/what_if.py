"""What if the wall were longer, or the ground tighter? A study, a plot and a surrogate.

Run it in an empty folder. It needs matplotlib, and writes its files there.
"""

import matplotlib.pyplot as plt
import pandas as pd

import seepwrap

LENGTH, GROUND = "wraparound.length", "foundation.soil.ks"

seepwrap.init("dam", out="dam.toml")

# What if: each case is a solve of the file, with two of its values replaced.
cases = pd.DataFrame(
    [{LENGTH: length, GROUND: ks} for ks in (2e-6, 2e-4) for length in (15, 30, 50, 75)]
)
solutions = [seepwrap.solve("dam.toml", set=case) for case in cases.to_dict("records")]
cases["solved"] = [solution.contact.contact_gradient for solution in solutions]

# A surrogate of the same result, from samples that fill those ranges.
study = {
    "study": {"base": "dam.toml", "samples": 200},
    "vary": {LENGTH: {"min": 10, "max": 90}, GROUND: {"min": 1e-6, "max": 3e-4, "log": True}},
}
dataset = seepwrap.sweep(study, out="samples.parquet")
surrogate = seepwrap.train_surrogate(dataset, target="contact_gradient", folds=0, out="surrogate")
cases = seepwrap.predict(cases, surrogate).table()
print(cases[[LENGTH, GROUND, "solved", "contact_gradient_predicted"]].to_string(index=False))

# The plot: the surrogate's curves, and the solves that it never saw.
figure, axes = plt.subplots(layout="constrained")
for ks, solved in cases.groupby(GROUND):
    curve = seepwrap.predict({LENGTH: range(15, 76), GROUND: ks}, surrogate).table()
    (line,) = axes.plot(curve[LENGTH], curve["contact_gradient_predicted"], label=f"{ks:.0e} m/s")
    axes.plot(solved[LENGTH], solved["solved"], "o", color=line.get_color())
axes.set(xlabel="Wraparound length (m)", ylabel="Gradient along the spillway wall")
axes.legend(title="Foundation")
figure.savefig("what-if.png")
