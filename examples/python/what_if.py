"""Tries several faults from one moment of a climb."""
import hadley

simulation = hadley.Simulation("flat", {"terrain.slope_deg": 10})
simulation.step(4)
moment = simulation.snapshot()

for fault in ("repair", "fail_motor", "lock_wheel"):
    simulation.restore(moment)
    simulation.command(fault, **({} if fault == "repair" else {"wheel": 0}))
    simulation.step(6)
    print(f"{fault}: {simulation.state().position_m[0]:.2f} m up the slope")
