package tracer

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scriptedConnection records what the debugger sends.
type scriptedConnection struct {
	net.Conn
	sent strings.Builder
}

func (c *scriptedConnection) Write(data []byte) (int, error) { return c.sent.Write(data) }

// newScriptedDebugger returns a debugger whose stub acknowledges each request and sends the next of replies.
func newScriptedDebugger(replies ...string) (*remoteDebugger, *scriptedConnection) {
	var input string
	for _, reply := range replies {
		input += "+$" + reply + "#00"
	}
	connection := new(scriptedConnection)
	return &remoteDebugger{connection: connection, reader: bufio.NewReader(strings.NewReader(input))}, connection
}

func TestRemoteDebugger_DeliversOtherSignalsAndThenSteps(t *testing.T) {
	d, connection := newScriptedDebugger("l<target/>", "T0bthread:02;", "T1ethread:03;", "T05thread:03;")
	require.NoError(t, d.runUntilInterrupt())
	require.NoError(t, d.Step())
	assert.Equal(t, "$qXfer:features:read:target.xml:0,ffb#79+$c#63+$C0b#d5+$s#73+", connection.sent.String())
}

func TestRemoteDebugger_RejectsUnexpectedStop(t *testing.T) {
	for reply, expected := range map[string]string{
		"T05thread:04;": "another thread received",
		"T0bthread:03;": "the traced thread received the signal that gdb numbers 0x0b",
		"W00":           ErrExited.Error(),
		"X09":           ErrExited.Error(),
		"E22":           "expected a stop reply",
		"":              "expected a stop reply",
	} {
		d, _ := newScriptedDebugger(reply)
		d.stoppedThread = "thread:03;"
		require.ErrorContains(t, d.Step(), expected, reply)
	}
	d, _ := newScriptedDebugger()
	require.ErrorIs(t, d.Step(), io.EOF)
}

func TestRemoteDebugger_RejectsFailedOrShortMemoryAccess(t *testing.T) {
	for _, reply := range []string{"E14", "", "01"} {
		d, _ := newScriptedDebugger(reply, reply)
		require.Error(t, d.ReadMemory(0x1000, make([]byte, 2)), reply)
		require.Error(t, d.WriteMemory(0x1000, make([]byte, 2)), reply)
	}
}
