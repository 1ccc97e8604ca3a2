"""What the world does: time passes, and things break."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from tests.simulation.world import act, only_if

NETWORK_FAULTS = ["outage", "lost request", "lost reply", "slow reply", "late store", "kill"]
DISK_FAULTS = ["full disk", "kill"]


@act
def wait(world, minutes):
    world.clock.advance(minutes=minutes)


@act
def near_deadline(world, seconds):
    """Time passes until so long after the deadline, or before it."""
    only_if(phase := world.running())
    world.clock.move_to(phase.deadline + timedelta(seconds=seconds))
    world.say(f"(The deadline is {phase.deadline:%a %H:%M}.)")


@act
def near_clock_change(world):
    """Time passes until 20 minutes before the clocks change in the zone of the host's account."""
    only_if(phase := world.running())
    zone, hour = ZoneInfo(world.setting.zone), world.clock.now().replace(minute=0, second=0, microsecond=0)
    while hour.astimezone(zone).utcoffset() == world.clock.now().astimezone(zone).utcoffset():
        only_if((hour := hour + timedelta(hours=1)) < phase.deadline)
    world.clock.move_to(hour - timedelta(minutes=20))
    world.say(f"(The clocks change at {hour:%H:%M}.)")
    world.muddle()


@act
def network_fault(world, fault, after):
    world.network.spoil(fault, after)
    world.say(f"In store for the next command: {fault}, after {after} {'requests' if fault == 'outage' else 'texts'}")


@act
def disk_fault(world, fault, after):
    world.computer.spoil(fault, after)
    world.say(f"In store for the next command: {fault}, after {after} files")


@act
def full_box(world, person):
    """It stays so until the moderator hears of it, and has a word with them."""
    only_if(person in world.ledger.players)
    world.forum.fill_box(world.name(person), True)
    world.full_boxes.add(person)
    world.say(f"{person} can take no more PMs")


@act
def back_up(world):
    only_if(world.running())
    world.computer.back_up()
    world.say("The folder is copied")


@act
def put_back(world):
    """What the moderator had entered or ruled since the copy is lost with the newer folder."""
    only_if(world.computer.old_copy.exists() and world.running())
    world.computer.put_back()
    world.say("The old copy of the folder is put back")
    world.leaving.clear()
    for phase in world.phases.values():
        phase.is_ruled |= not phase.is_plain
        phase.is_plain = False


@act
def lose_outbox(world):
    outbox = world.computer.folder / "game.toml.records" / "outbox.json"
    only_if(outbox.exists() and world.running())
    outbox.unlink()
    world.say("outbox.json is deleted")
    world.running().is_plain = False
