"""Handles an exception, so that darn has had to judge one, and prints the process's peak memory in kB."""

try:
    int("none")
except ValueError:
    with open("/proc/self/status") as status:
        print(next(line.split()[1] for line in status if line.startswith("VmHWM")))
