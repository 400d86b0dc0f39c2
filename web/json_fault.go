package web

import (
	"encoding/json"
	"strings"
)

// maxFaultDepth is deeper than any request's fields.
const maxFaultDepth = 16

// faultInJSON returns the dotted keys that lead to where text stops being JSON,
// so that a NaN, which Python writes without complaint, is reported by its field.
func faultInJSON(text string) string {
	keys, _ := walkJSON(json.NewDecoder(strings.NewReader(text)), nil, 0)
	return strings.Join(keys, ".")
}

// walkJSON reads the value under keys. If it cannot, it returns the keys of the part that failed.
func walkJSON(decoder *json.Decoder, keys []string, depth int) (fault []string, ok bool) {
	opening, err := decoder.Token()
	if err != nil || depth > maxFaultDepth {
		return keys, false
	}
	if _, nested := opening.(json.Delim); !nested {
		return nil, true
	}
	for decoder.More() {
		inner := keys
		if opening == json.Delim('{') {
			token, _ := decoder.Token()
			key, ok := token.(string)
			if !ok {
				return keys, false
			}
			inner = append(inner, key)
		}
		if fault, ok := walkJSON(decoder, inner, depth+1); !ok {
			return fault, false
		}
	}
	if _, err := decoder.Token(); err != nil {
		return keys, false
	}
	return nil, true
}
