package labelfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	startsJSON = regexp.MustCompile(`^\s*(\{|\[\s*[\]{])`)
	wrapsJSON  = regexp.MustCompile("^\\s*(```|//|/\\*|#).*\\s*(\\{|\\[\\s*\\{)")
	lenient    = json.MatchCaseInsensitiveNames(true)
)

// readJSON tells the JSON formats apart by the keys of the first object.
func readJSON(b *builder, text []byte) error {
	keys := firstKeys(text)
	has := func(key string) bool { return slices.Contains(keys, key) }
	switch {
	case has("images") || has("categories"):
		return readCOCO(b, text)
	case has("data"):
		return readLabelStudio(b, text)
	case has("answers"):
		return readJSONLines(b, text)
	case has("image_id") && has("category_id"):
		return invalid("this is a list of a model's COCO results, which are not labels")
	}
	return readFlatObjects(b, text)
}

// firstKeys lists the first object's keys, as far as they can be read. The format's reader reports any fault.
func firstKeys(text []byte) (keys []string) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for token, err := decoder.ReadToken(); token.Kind() != '{'; token, err = decoder.ReadToken() {
		if err != nil {
			return nil
		}
	}
	for decoder.PeekKind() == '"' {
		key, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if keys = append(keys, columnKey(key.String())); len(keys) > maxColumns || decoder.SkipValue() != nil {
			break
		}
	}
	return keys
}

// eachObject decodes the objects of a JSON array, or of a file with one after another, and numbers them from 1.
func eachObject[T any](text []byte, visit func(n int, object *T) error) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	for n := 1; ; {
		if kind := decoder.PeekKind(); kind == ']' || (kind == '[' && decoder.StackDepth() == 0) || kind == 0 {
			if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return explainJSON(text, err)
			}
			continue
		}
		if n > MaxRows {
			return invalid("the file has more than %d entries; split it", MaxRows)
		}
		var object T
		if err := json.UnmarshalDecode(decoder, &object); err != nil {
			return explainJSON(text, err)
		}
		if err := visit(n, &object); err != nil {
			return err
		}
		n++
	}
}

var jsonKinds = map[jsontext.Kind]string{'"': "text", '0': "a number", '{': "an object", '[': "a list", 't': "true", 'f': "false"}

func explainJSON(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return invalid("line %d is not valid JSON: %v, at %.200s", line(fault.ByteOffset), fault.Err, "/"+strings.TrimPrefix(string(fault.JSONPointer), "/"))
	}
	if fault, ok := errors.AsType[*json.SemanticError](err); ok {
		return invalid("line %d: %.200s cannot be %s", line(fault.ByteOffset), fault.JSONPointer, cmp.Or(jsonKinds[fault.JSONKind], "this value"))
	}
	return invalid("the file is not valid JSON: %v", err)
}

// object is a JSON object that keeps the order of its members.
type object[V any] []member[V]

type member[V any] struct {
	name  string
	value V
}

func (o object[V]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i := range o {
		if err := encoder.WriteToken(jsontext.String(o[i].name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, &o[i].value); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

func (o *object[V]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() == 'n' {
		return err
	} else if token.Kind() != '{' {
		return &json.SemanticError{JSONKind: token.Kind()}
	}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		*o = append(*o, member[V]{name: token.String()})
		if err := json.UnmarshalDecode(decoder, &(*o)[len(*o)-1].value); err != nil {
			return err
		}
	}
}

// scalar is a JSON string, number or boolean as text, since programs differ in which they write. Null is empty.
type scalar string

func (s *scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil || kind == 'n':
	case kind == '{' || kind == '[':
		return &json.SemanticError{JSONKind: kind}
	default:
		*s = scalar(strings.TrimSpace(token.String()))
	}
	return err
}

// number is a JSON number, perhaps in quotes. Null is NaN, so that it is never taken for 0.
type number float64

func (n *number) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if *n = number(math.NaN()); err != nil || token.Kind() == 'n' {
		return err
	}
	if *n = number(parseFinite(token.String())); math.IsNaN(float64(*n)) {
		return &json.SemanticError{JSONKind: token.Kind()}
	}
	return nil
}

// jsonList writes the elements of a JSON array one by one, each on a line of its own.
type jsonList struct {
	w       io.Writer
	started bool
}

func (l *jsonList) add(element any) error {
	if _, err := io.WriteString(l.w, pick(l.started, ",\n", "[\n")); err != nil {
		return err
	}
	l.started = true
	return json.MarshalWrite(l.w, element)
}

func (l *jsonList) end() error {
	_, err := io.WriteString(l.w, pick(l.started, "\n]\n", "[]\n"))
	return err
}

// readFlatObjects reads objects with a key a column, as pandas and Hugging Face write them.
func readFlatObjects(b *builder, text []byte) error {
	t, columns := &table{records: []record{{line: 1}}}, map[string]int{}
	err := eachObject(text, func(n int, members *object[scalar]) error {
		names := &t.records[0].cells
		cells := make([]string, len(*names))
		for _, m := range *members {
			column, known := columns[m.name]
			if !known {
				column, columns[m.name] = len(*names), len(*names)
				*names, cells = append(*names, m.name), append(cells, "")
			}
			cells[column] = string(m.value)
		}
		if len(columns) > maxColumns {
			return invalid("the objects have more than %d keys", maxColumns)
		}
		return t.add(n, cells)
	})
	if err != nil {
		return invalid("%v. Labels are read from COCO, Label Studio's full JSON, labeler's JSON Lines, or objects with a plain value a key", err)
	}
	b.Unit = "object"
	err = readCSV(b, t)
	b.Format = formatJSONLines
	return err
}
