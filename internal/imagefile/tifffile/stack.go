package tifffile

import (
	"encoding/json"
	"encoding/xml"
	"image/color"
	"strconv"
	"strings"
)

// stack is what a file's description says of its pages.
type stack struct {
	// axes names the dimensions that run across pages, the quickest first, and sizes gives their lengths.
	axes  string
	sizes []int
	tints []color.NRGBA
}

// pages is the product of the sizes, or 0 if that makes no sense.
func (s stack) pages() int {
	product := 1
	for _, size := range s.sizes {
		if size < 1 || size > MaxPages/product {
			return 0
		}
		product *= size
	}
	return product
}

// channels returns how many pages make one picture, and how far apart they lie.
func (s stack) channels() (count, distance int) {
	at := strings.IndexByte(s.axes, 'C')
	if at < 0 {
		return 1, 1
	}
	return s.sizes[at], stack{sizes: s.sizes[:at]}.pages()
}

// describedStacks reads each description that is of a known kind. Micro-Manager writes OME's, and then ImageJ's.
func describedStacks(first *page) (stacks []stack) {
	for _, description := range first.fields(tagDescription) {
		switch text := strings.TrimRight(string(description.bytes), " \x00"); {
		case strings.HasPrefix(text, "ImageJ="):
			stacks = append(stacks, imageJStack(text, first))
		case strings.HasPrefix(text, "{"):
			stacks = append(stacks, shapedStack(text))
		case strings.HasSuffix(text, "OME>"):
			stacks = append(stacks, omeStack(text, first.samples))
		}
	}
	return stacks
}

func imageJStack(text string, first *page) stack {
	values := map[string]int{"channels": 1, "images": 1}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		values[name], _ = strconv.Atoi(value)
	}
	channels := max(values["channels"], 1)
	return stack{axes: "CT", sizes: []int{channels, values["images"] / channels}, tints: imageJTints(first)}
}

// imageJTints reads the brightest colour of each look-up table. The data starts with a list of its
// kinds of entry and their counts, and another tag has the length of that list and of each entry.
func imageJTints(first *page) (tints []color.NRGBA) {
	const lookUpTables, tableLength = 0x6c757473, 768
	lengths, data := first.field(tagImageJLengths), first.field(tagImageJData).bytes
	if lengths.len() == 0 || lengths.at(0) > uint64(len(data)) || lengths.at(0) < 4 {
		return nil
	}
	entry, rest := 1, data[lengths.at(0):]
	for kinds := data[4:lengths.at(0)]; len(kinds) >= 8; kinds = kinds[8:] {
		for range first.number(kinds[4:8]) {
			if entry >= lengths.len() || lengths.at(entry) > uint64(len(rest)) {
				return nil
			}
			if first.number(kinds[:4]) == lookUpTables && lengths.at(entry) == tableLength {
				tints = append(tints, color.NRGBA{R: rest[255], G: rest[511], B: rest[767]})
			}
			rest = rest[lengths.at(entry):]
			entry++
		}
	}
	return tints
}

// shapedStack reads what Python's tifffile writes. Its axes come slowest first, and may be left out.
func shapedStack(text string) (s stack) {
	var described struct {
		Shape []int
		Axes  string
	}
	if json.Unmarshal([]byte(text), &described) != nil || len(described.Axes) != len(described.Shape) {
		return s
	}
	for i := strings.IndexByte(described.Axes, 'Y') - 1; i >= 0; i-- {
		s.axes += described.Axes[i : i+1]
		s.sizes = append(s.sizes, described.Shape[i])
	}
	return s
}

func omeStack(text string, samples int) (s stack) {
	var described struct {
		Pixels []struct {
			Order    string `xml:"DimensionOrder,attr"`
			C        int    `xml:"SizeC,attr"`
			Z        int    `xml:"SizeZ,attr"`
			T        int    `xml:"SizeT,attr"`
			Channels []struct {
				RGBA *int64 `xml:"Color,attr"`
			} `xml:"Channel"`
		} `xml:"Image>Pixels"`
	}
	if xml.Unmarshal([]byte(text), &described) != nil || len(described.Pixels) == 0 {
		return s
	}
	pixels := described.Pixels[0]
	s.axes = strings.TrimPrefix(pixels.Order, "XY")
	for _, axis := range []byte(s.axes) {
		s.sizes = append(s.sizes, map[byte]int{'C': pixels.C / samples, 'Z': pixels.Z, 'T': pixels.T}[axis])
	}
	for _, channel := range pixels.Channels {
		if c := channel.RGBA; c != nil {
			s.tints = append(s.tints, color.NRGBA{R: uint8(*c >> 24), G: uint8(*c >> 16), B: uint8(*c >> 8)})
		}
	}
	return s
}
