"""Stands in for logind on a private bus. JSON on its input changes properties."""
import json, os, select, sys
from jeepney import DBusAddress, HeaderFields, MessageType, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

PATH = "/org/freedesktop/login1"
bus = open_dbus_connection("unix:path=" + sys.argv[1], enable_fds=True)
bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.login1"))
state = {
    "Class": ("s", "greeter"), "State": ("s", "active"), "Type": ("s", "wayland"),
    "Seat": ("(so)", ("", "/")), "Timestamp": ("t", 1), "IdleHint": ("b", True),
    "IdleSinceHint": ("t", 2), "PreparingForShutdown": ("b", False),
    "LockedHint": ("b", False), "PreparingForSleep": ("b", False),
}
locks = {}


def answer(call):
    member = call.header.fields[HeaderFields.member]
    if member == "ListSessions":
        bus.send(new_method_return(call, "a(susso)", ([("1", 1000, "u", "", PATH + "/session/_31")],)))
    elif member == "Get":
        bus.send(new_method_return(call, "v", (state[call.body[1]],)))
    elif member == "Inhibit":
        ours, theirs = os.pipe()
        locks[ours] = call.body[0] + ":" + call.body[3]
        bus.send(new_method_return(call, "h", (theirs,)))
        os.close(theirs)


while True:
    with open(sys.argv[2], "w") as note:
        print("locks", *sorted(locks.values()), file=note)
    for ready in select.select([0, bus.sock, *locks], [], [])[0]:
        if ready == 0:
            for name, value in json.loads(os.read(0, 4096)).items():
                state[name] = (state[name][0], value)
            bus.send(new_signal(DBusAddress(PATH, interface="org.freedesktop.login1.Manager"), "Changed"))
        elif ready in locks:
            del locks[ready]
            os.close(ready)
    try:
        while True:
            message = bus.receive(timeout=0.01)
            if message.header.message_type == MessageType.method_call:
                answer(message)
    except TimeoutError:
        pass
