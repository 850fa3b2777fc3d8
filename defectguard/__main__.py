"""`python -m defectguard`."""

from defectguard.cli.main import run

if __name__ == "__main__":
    run()
