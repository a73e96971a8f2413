# Runs in a pod's new namespaces, in the folder of its sockets, and becomes its entrypoint.

# Brings loopback up, as `ip link set lo up` would where it is installed.
"$PYTHON" -c 'import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))'
for port in 8080 8081; do
    "$SOCAT" "UNIX-LISTEN:in-$port,fork" "TCP:127.0.0.1:$port" 2>/dev/null &
done
for port in $PORTS; do
    "$SOCAT" "TCP-LISTEN:$port,bind=127.0.0.1,fork" "UNIX-CONNECT:out-$port" 2>/dev/null &
    "$SOCAT" -u /dev/null "TCP:127.0.0.1:$port,retry=600,interval=0.1"
done

mkdir -p -m 755 "$ROOT/dev" "$ROOT/proc"
mount -t proc proc "$ROOT/proc"
for device in null urandom; do
    touch "$ROOT/dev/$device"
    mount --bind "/dev/$device" "$ROOT/dev/$device"
done
exec env -i "$@"
