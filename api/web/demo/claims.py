"""The fictional insurance claims that the demo's assistant answers questions about."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    title: str
    policy: str
    clause: str
    stage: str
    estimate: int
    excess: int
    missing: str


_CLAIMS = (
    Claim("CLM-1042", "Burst pipe", "Home Plus", "4.2", "assessment", 4800, 250, "repair quote"),
    Claim("CLM-1057", "Storm damage", "Home Basic", "3.1", "review", 7350, 400, "roofer’s quote"),
    Claim("CLM-1063", "Bicycle theft", "Contents", "6.4", "review", 1190, 100, "police reference"),
    Claim("CLM-1078", "Kitchen fire", "Home Plus", "2.3", "assessment", 12600, 250, "fire report"),
    Claim("CLM-1091", "Lost luggage", "Travel", "5.1", "approval", 860, 75, "airline’s letter"),
)
CLAIMS = {claim.id: claim for claim in _CLAIMS}
