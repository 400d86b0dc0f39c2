package labelfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

var (
	startsJSON = regexp.MustCompile(`^\s*(\{|\[\s*[\]{])`)
	lenient    = json.MatchCaseInsensitiveNames(true)
)

// readJSON tells the JSON formats apart by the keys of the first object.
func readJSON(b *builder, text []byte) error {
	keys := firstKeys(text)
	has := func(key string) bool { return slices.Contains(keys, key) }
	if err := refuseJSON(has); err != nil {
		return err
	}
	switch {
	case has("_via_img_metadata") || startsVIA.Match(text[:min(len(text), maxLineBytes)]):
		return readVIAJSON(b, text, has("_via_img_metadata"))
	case has("images") || has("categories"):
		return readCOCO(b, text)
	case has("data"):
		return readLabelStudio(b, text)
	case has("answers"):
		return readJSONLines(b, text)
	case len(keys) > 0 && namesImage(keys[0]):
		return readAnswersByPath(b, text)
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

// readFlatObjects reads objects with a key a column, as pandas, Hugging Face and Label Studio's JSON-MIN have them.
func readFlatObjects(b *builder, text []byte) error {
	s := newSheet(formatJSONLines)
	s.listsClasses = true
	err := eachObject(text, func(n int, members *object[jsontext.Value]) error {
		s.records = append(s.records, record{line: n})
		for _, m := range *members {
			s.column(m.name)
			s.set(m.name, flatCell(m.value))
		}
		return s.err
	})
	if err == nil && len(s.records) > 1 && len(s.columns) > 0 && !slices.ContainsFunc(s.records[1].cells, func(cell string) bool { return !startsJSON.MatchString(cell) }) {
		err = fmt.Errorf("this is JSON with the keys %s", phrase.List(s.records[0].cells))
	}
	if err != nil {
		return invalid("%v. Labels are read from COCO, Label Studio's and VIA's JSON, labeler's JSON Lines, or objects with a plain value a key", err)
	}
	b.Unit = "object"
	t, err := s.finish()
	if err != nil {
		return err
	}
	return readTable(b, t)
}

// readAnswersByPath reads an object whose keys are the images, and whose values are their answers to one question.
func readAnswersByPath(b *builder, text []byte) error {
	s := newSheet(formatJSONLines)
	s.listsClasses = true
	name := b.mainQuestion("label")
	err := eachObject(text, func(_ int, members *object[jsontext.Value]) error {
		for _, m := range *members {
			s.start(len(s.records), m.name)
			s.set(name, flatCell(m.value))
		}
		return s.err
	})
	if err != nil {
		return err
	}
	b.Unit = "key"
	return s.read(b)
}

// flatCell is a plain value as text, a list of names with bars between them, and anything else as JSON.
func flatCell(value jsontext.Value) string {
	var one scalar
	var several []string
	switch {
	case json.Unmarshal(value, &one) == nil:
		return string(one)
	case json.Unmarshal(value, &several) == nil:
		return strings.Join(several, tagsSeparator)
	}
	_ = value.Compact() // it has been decoded already
	return string(value)
}

// plainText gives a decoded string, number or boolean as text, and anything else as none.
func plainText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return formatNumber(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

// readExtras takes from the further keys of an exported object which frame and box it is about, and its NamesCheck.
func (r *Row) readExtras(value func(key string) string) {
	r.NamesCheck = value(ColumnNamesCheck)
	if frame := parseFinite(value(columnFrame)); frame >= 0 && frame <= math.MaxInt32 {
		r.frame = new(int(frame))
	}
	side := func(i int) float64 { return parseFinite(value(boxColumns[i])) }
	r.box = newBox(side(0), side(1), side(2), side(3))
}

// authorsIn reads who gave each answer from the further keys of an exported object. See addByAuthor.
func (b *builder) authorsIn(value func(key string) string) func(question.QuestionID) (name, when string) {
	return func(id question.QuestionID) (string, string) {
		q := b.find(func(d *draft) bool { return d.ID == id })
		return value(q.Name + suffixAnnotator), value(q.Name + suffixLabelledAt)
	}
}
