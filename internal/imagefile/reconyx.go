package imagefile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"time"
)

// reconyxNote is what a Reconyx camera trap writes in its maker note, and often nowhere else.
type reconyxNote struct {
	model, serial string
	capturedAt    time.Time
	// sequence is the frame's place in its burst, from 1.
	sequence int
}

// reconyxLayout gives the offsets in one series' maker note, as ExifTool's table of Reconyx tags lists them.
type reconyxLayout struct {
	model, signature        string
	sequence, clock, serial int
	// width is the bytes in a number, and in a letter of the serial number. The year always has two.
	width int
	// order says where the clock keeps the second, minute, hour, day, month and year.
	order [6]int
}

var reconyxLayouts = []reconyxLayout{
	{"HyperFire", "\x01\xf1", 0x0e, 0x16, 0x2a, 2, [6]int{0, 1, 2, 4, 3, 5}},
	{"UltraFire", "RECONYXUF\x00", 0x35, 0x3b, 0x4b, 1, [6]int{0, 1, 2, 3, 4, 5}},
	{"HyperFire 2", "RECONYXH2\x00", 0x36, 0x3e, 0x7e, 2, [6]int{0, 1, 2, 3, 4, 5}},
}

const reconyxSerialLetters = 15

// readReconyx returns the zero note for any other maker's.
func readReconyx(note []byte) reconyxNote {
	for _, layout := range reconyxLayouts {
		if bytes.HasPrefix(note, []byte(layout.signature)) && len(note) >= layout.serial+reconyxSerialLetters*layout.width {
			return layout.read(note)
		}
	}
	return reconyxNote{}
}

func (l reconyxLayout) read(note []byte) reconyxNote {
	var serial strings.Builder
	for i := 0; i < reconyxSerialLetters && note[l.serial+i*l.width] != 0; i++ {
		serial.WriteRune(rune(note[l.serial+i*l.width]))
	}
	capturedAt := l.readClock(note[l.clock:], binary.LittleEndian)
	if capturedAt.IsZero() {
		capturedAt = l.readClock(note[l.clock:], binary.BigEndian) // as some firmware writes it
	}
	return reconyxNote{
		model: l.model, serial: strings.TrimSpace(serial.String()), capturedAt: capturedAt, sequence: int(note[l.sequence]),
	}
}

// readClock returns the zero time for numbers that are no date.
func (l reconyxLayout) readClock(clock []byte, order binary.ByteOrder) time.Time {
	var numbers [6]int
	for i, place := range l.order {
		numbers[i] = int(clock[place*l.width])
		if l.width == 2 || i == len(numbers)-1 {
			numbers[i] = int(order.Uint16(clock[place*l.width:]))
		}
	}
	year := numbers[5]
	t := time.Date(year, time.Month(numbers[4]), numbers[3], numbers[2], numbers[1], numbers[0], 0, time.UTC)
	if year < 1990 || year > 2200 || numbers != [6]int{t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month()), t.Year()} {
		return time.Time{}
	}
	return t
}
