package chart

import (
	"cmp"
	_ "embed"
	"html/template"
	"strings"
	"unicode/utf8"
)

// The layout of a chart of bars, in pixels.
const (
	titleHeight = 40
	rowHeight   = 26
	marginRight = 24
	// letterWidth is generous, since the reader's font is not known.
	letterWidth = 7.5
	// longestName is in letters.
	longestName = 34
	// barShare is how much of its slot a bar fills, and capLength that of the strokes that end an interval.
	barShare  = 0.68
	capLength = 8
	// In a chart narrower than narrowWidth, names stand above their bars, in a line of nameHeight, and there are fewer ticks.
	narrowWidth = 480
	nameHeight  = 16
	narrowTicks = 3
	// titleLetterWidth is like letterWidth.
	titleLetterWidth = 8.5
)

//go:embed bars.svg
var barsSource string

var barsTemplate = template.Must(template.New("bars").Parse(barsSource))

// Bars is a chart of estimates with their intervals, on an axis that includes zero.
type Bars struct {
	Title, ValueLabel string
	Bars              []Bar
	// Upright suits names that are short and have an order, such as hours. NameLabel then says what they are.
	Upright   bool
	NameLabel string
	// Width is in pixels. By default it suits a slide.
	Width float64
}

// Bar is one estimate. If its Value is not finite, only its name is drawn.
type Bar struct {
	Name             string
	Value, Low, High float64
}

type box struct{ X, Y, Width, Height float64 }

// slot is the stretch of the chart that belongs to a bar, however short that is. A page makes a link of it.
type slot struct {
	box
	Name string
}

type line struct{ X1, Y1, X2, Y2 float64 }

type text struct {
	X, Y         float64
	Anchor, Text string
}

// drawing is the shapes of a chart of bars, whichever way they lie.
type drawing struct {
	Width, Height   float64
	Title, SideText string
	// Heading is as much of the Title as fits.
	Heading         string
	Colour          string
	Grid, Intervals []line
	Boxes           []box
	Texts           []text
	Slots           []slot
}

// SVG returns an svg element, fit for a page or for a file of its own. Names in it are escaped.
func (b Bars) SVG() (template.HTML, error) {
	b.Width = cmp.Or(b.Width, pageWidth)
	d := b.lying()
	if b.Upright {
		d = b.upright()
	}
	d.Title = b.Title
	d.Heading = shortened(b.Title, int((b.Width-marginRight)/titleLetterWidth))
	d.Colour = palette[5]
	var svg strings.Builder
	err := barsTemplate.Execute(&svg, d)
	return template.HTML(svg.String()), err
}

func (b Bars) narrow() bool { return b.Width < narrowWidth }

func (b Bars) axis(from, to float64) axis {
	var low, high float64
	for _, bar := range b.Bars {
		if finite(bar.Value) {
			low = min(low, bar.Low)
			high = max(high, bar.High)
		}
	}
	if b.narrow() && !b.Upright {
		return newAxis(narrowTicks, low, high, from, to)
	}
	return newAxis(wantedTicks, low, high, from, to)
}

func (b Bars) longestName() (letters int) {
	for _, bar := range b.Bars {
		letters = max(letters, utf8.RuneCountInString(shortened(bar.Name, longestName)))
	}
	return letters
}

func shortened(name string, most int) string {
	if letters := []rune(name); len(letters) > most {
		return string(letters[:most/2]) + "…" + string(letters[len(letters)-most/2+1:])
	}
	return name
}

func (b Bars) lying() drawing {
	left := marginRight + letterWidth*float64(b.longestName())
	pitch := float64(rowHeight)
	if b.narrow() {
		left = marginRight
		pitch += nameHeight
	}
	bottom := titleHeight + pitch*float64(len(b.Bars))
	x := b.axis(left, b.Width-marginRight)
	d := drawing{Width: b.Width, Height: bottom + marginBottom}
	for _, tick := range x.ticks() {
		d.Grid = append(d.Grid, line{tick.At, titleHeight, tick.At, bottom})
		d.Texts = append(d.Texts, text{tick.At, bottom + 18, "middle", tick.Label})
	}
	d.Texts = append(d.Texts, text{(x.from + x.to) / 2, d.Height - 8, "middle", b.ValueLabel})
	for i, bar := range b.Bars {
		top := titleHeight + pitch*float64(i)
		middle := top + pitch - rowHeight/2
		name := text{left - 8, middle + 4, "end", shortened(bar.Name, longestName)}
		if b.narrow() {
			name = text{left + 4, top + nameHeight, "start", shortened(bar.Name, int((b.Width-left)/letterWidth))}
		}
		d.Texts = append(d.Texts, name)
		if !finite(bar.Value) {
			continue
		}
		d.Slots = append(d.Slots, slot{box{0, top, b.Width, pitch}, bar.Name})
		start := x.position(min(0, bar.Value))
		low := x.position(bar.Low)
		high := x.position(bar.High)
		d.Boxes = append(d.Boxes, box{start, middle - barShare*rowHeight/2, x.position(max(0, bar.Value)) - start, barShare * rowHeight})
		d.Intervals = append(d.Intervals,
			line{low, middle, high, middle},
			line{low, middle - capLength/2, low, middle + capLength/2},
			line{high, middle - capLength/2, high, middle + capLength/2})
	}
	return d
}

func (b Bars) upright() drawing {
	const left, bottom = marginLeft, pageHeight - marginBottom
	right := b.Width - marginRight
	y := b.axis(bottom, titleHeight)
	d := drawing{Width: b.Width, Height: pageHeight, SideText: b.ValueLabel}
	for _, tick := range y.ticks() {
		d.Grid = append(d.Grid, line{left, tick.At, right, tick.At})
		d.Texts = append(d.Texts, text{left - 8, tick.At + 4, "end", tick.Label})
	}
	d.Texts = append(d.Texts, text{(left + right) / 2, pageHeight - 8, "middle", b.NameLabel})
	width := (right - left) / float64(max(1, len(b.Bars)))
	namedEvery := 1 + int(letterWidth*float64(b.longestName()+1)/width)
	halfCap := min(capLength, barShare*width) / 2
	for i, bar := range b.Bars {
		middle := left + width*(float64(i)+0.5)
		if i%namedEvery == 0 {
			d.Texts = append(d.Texts, text{middle, bottom + 18, "middle", shortened(bar.Name, longestName)})
		}
		if !finite(bar.Value) {
			continue
		}
		d.Slots = append(d.Slots, slot{box{middle - width/2, titleHeight, width, bottom - titleHeight}, bar.Name})
		top := y.position(max(0, bar.Value))
		low := y.position(bar.Low)
		high := y.position(bar.High)
		d.Boxes = append(d.Boxes, box{middle - barShare*width/2, top, barShare * width, y.position(min(0, bar.Value)) - top})
		d.Intervals = append(d.Intervals,
			line{middle, low, middle, high},
			line{middle - halfCap, low, middle + halfCap, low},
			line{middle - halfCap, high, middle + halfCap, high})
	}
	return d
}

// Middle is where the text along the side is centred.
func (d drawing) Middle() float64 { return (titleHeight + d.Height - marginBottom) / 2 }
