package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/orisano/gosax"
)

var errDamaged = errors.New("it is damaged")

// element is the start or the end of an XML element. It is valid only during its visit.
type element struct {
	name, attributes []byte
	ends             bool
	// text gathers the values and runs of text since takeText was last called.
	text []byte
}

// walk visits the start and the end of each element in a part.
func (b *Book) walk(part string, visit func(*element) error) error {
	file, err := b.open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	reader := gosax.NewReaderSize(file, 1<<16)
	reader.EmitSelfClosingTag = true
	var e element
	var inText, inPronunciation bool
	for depth := 0; ; {
		event, err := reader.Event()
		if err != nil {
			return fmt.Errorf("%w (%w)", errDamaged, err)
		}
		switch kind := event.Type(); {
		case kind == gosax.EventEOF && depth != 0:
			return errDamaged
		case kind == gosax.EventEOF:
			return nil
		case kind == gosax.EventText && inText:
			text, err := gosax.Unescape(event.Bytes)
			if err != nil {
				return fmt.Errorf("%w (%w)", errDamaged, err)
			}
			e.text = append(e.text, text...)
		case kind == gosax.EventCData && inText:
			e.text = append(e.text, bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))...)
		case kind == gosax.EventStart || kind == gosax.EventEnd:
			e.name, e.attributes = gosax.Name(event.Bytes)
			e.name = e.name[bytes.IndexByte(e.name, ':')+1:]
			if e.ends = kind == gosax.EventEnd; e.ends {
				depth--
			} else {
				depth++
			}
			switch string(e.name) {
			case "rPh":
				inPronunciation = !e.ends
			case "is":
				if !e.ends {
					e.text = e.text[:0] // some programs also repeat an inline string as the value
				}
			case "t", "v":
				inText = !e.ends && !inPronunciation
			}
			if err := visit(&e); err != nil {
				return err
			}
		}
	}
}

// attribute returns an attribute's value, or nil.
func (e *element) attribute(name string) []byte {
	for rest := e.attributes; len(rest) > 0; {
		var a gosax.Attribute
		a, rest, _ = gosax.NextAttribute(rest) // a malformed attribute ends the list
		if string(a.Key) == name && len(a.Value) >= len(`""`) {
			return a.Value[1 : len(a.Value)-1]
		}
	}
	return nil
}

// escaped is how a workbook writes a character that XML forbids, or an underscore that would look like one.
var escaped = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)

func (e *element) takeText() string {
	text := string(e.text)
	if e.text = e.text[:0]; !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // the pattern admits only hexadecimal digits
		return string(rune(code))
	})
}
