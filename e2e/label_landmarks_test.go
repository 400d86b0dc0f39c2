package e2e

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type spot struct{ x, y float64 }

func (a spot) plus(x, y float64) spot { return spot{a.x + x, a.y + y} }

func expectNear(t testing.TB, what string, got, want spot, tolerance float64) {
	t.Helper()
	if math.Hypot(got.x-want.x, got.y-want.y) > tolerance {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func pointIn(t testing.TB, row map[string]string, name string) spot {
	t.Helper()
	x, err := strconv.ParseFloat(row[name+"_x"], 64)
	check(t, err)
	y, err := strconv.ParseFloat(row[name+"_y"], 64)
	check(t, err)
	return spot{x, y}
}

// Nose finds the top left corner of the box in the pixels on screen, and so trusts none of the page's arithmetic.
func (p *labelPage) Nose() spot {
	p.t.Helper()
	at := evaluate[[2]float64](p.browser, `new Promise(painted => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(painted)))).then(() => {
		const canvas = document.querySelector("#viewer > canvas"), {width, height} = canvas, place = canvas.getBoundingClientRect();
		const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
		let left = width, top = height;
		for (let i = 0; i < width * height; i++) {
			const [red, green, , alpha] = data.subarray(4 * i, 4 * i + 4);
			// The second look passes over the image's first pixel, which holds its serial number.
			if (alpha === 255 && red > 100 && green < 165 && data[4 * (i + 30 * width + 30) + 1] < 165) {
				left = Math.min(left, i % width), top = Math.min(top, Math.floor(i / width));
			}
		}
		return [place.left + left * place.width / width, place.top + top * place.height / height];
	})`)
	return spot{at[0], at[1]}
}

// Middle returns where an element is on screen, once it has been scrolled into view.
func (p *labelPage) Middle(selector string) spot {
	p.t.Helper()
	at := evaluate[[2]float64](p.browser, fmt.Sprintf(`(element => {
		element.scrollIntoView({block: "nearest"});
		const {left, top, width, height} = element.getBoundingClientRect();
		return [left + width / 2, top + height / 2];
	})(document.querySelector(%q))`, selector))
	return spot{at[0], at[1]}
}

// Mark returns where the first landmark is on screen.
func (p *labelPage) Mark() spot { return p.Middle(".mark .dot") }

// Scale returns the screen pixels that one pixel of the image takes.
func (p *labelPage) Scale() float64 {
	return evaluate[float64](p.browser, `parseFloat(document.querySelector("#zoom").textContent) / 100`)
}

func testLandmarkPrecision(t *testing.T, open opener) {
	s := serve(t, 5, poseFlag)
	p := open(s, "/label")
	fileName := p.Ready()
	// Zooming with the wheel keeps the place under the pointer in view.
	nose, fitted := p.Nose(), p.Scale()
	check(t, p.tab.wheel(nose, -300))
	eventually(t, "the zoom", func() bool { return p.Scale() > max(8, fitted) })
	nose = p.Nose()
	p.ClickAt(nose)
	onNose := func(after string) {
		nose := p.Nose()
		expectNear(t, "after "+after+" the mark", p.Mark(), nose, p.Scale()/2)
	}
	onNose("the click")

	p.Drag(spot{500, 400}, spot{540, 425})
	onNose("a pan")
	p.Resize(1210, 770)
	onNose("a resize")
	check(t, p.tab.resize(1164, 727, 1.1))
	p.Wait("innerWidth < 1200 && devicePixelRatio > 1")
	onNose("browser zoom")
	rim := p.Mark().plus(7, -5)
	p.Drag(rim, rim.plus(40, 40))
	expectNear(t, "the dragged mark", p.Mark(), p.Nose().plus(40, 40), p.Scale()/2)
	rim = p.Mark().plus(-8, 0)
	p.Drag(rim, rim.plus(-40, -40))
	onNose("a drag by the rim")

	p.Press(kb.Tab + kb.Delete + kb.Enter)
	row, want := p.Exported()[fileName], s.Truth[fileName].Nose
	expectNear(t, "the stored nose", pointIn(t, row, "nose"), spot{want[0], want[1]}, 0.5)
	if row["tail_x"] != "" {
		t.Errorf("the hidden tail is at %s", row["tail_x"])
	}
}

func testLandmarkKeys(t *testing.T, open opener) {
	s := serve(t, 30, poseFlag, speciesFlag).withoutAudits()
	s.Admin.Call("PATCH", "/questions/2", object{"skeleton": [][2]int{{0, 1}}}, nil)
	p := open(s, "/label")
	fileName := p.Answer("2" + kb.ArrowUp + kb.ArrowLeft)
	p.Press(kb.ArrowDown, kb.ModifierShift)
	p.Wait(`document.querySelector("#loupe").checkVisibility()`)
	p.Press(kb.Enter)
	p.Expect("#problem", "pose: Place tail, or mark it as not visible.")
	p.Expect("[aria-label='nose x']", "79")

	evaluate[bool](p.browser, `(y => (y.value = 25, y.dispatchEvent(new Event("input"))))(document.querySelector("[aria-label='tail y']"))`)
	p.Wait(`document.querySelectorAll("#marks line").length === 1`)
	p.Inspect("label-landmarks")
	p.Press(kb.Enter)
	row := p.Exported()[fileName]
	if got := fmt.Sprint(row["species"], pointIn(t, row, "nose"), pointIn(t, row, "tail")); got != "fox{79 70} {80 25}" {
		t.Errorf("stored %s", got)
	}
}

// Touch moves fingers in a straight line. Each stroke is a start and an end.
func (p *labelPage) Touch(strokes ...[2]spot) {
	p.t.Helper()
	// Moving fingers rest before they lift: Chromium takes a tap after a flick for stopping it, and sends no click.
	var rest time.Duration
	moves := strokes[0][0] != strokes[0][1]
	if moves {
		rest = time.Second
	}
	send := func(kind input.DispatchTouchEventType, share float64, ago time.Duration) {
		points := []*input.TouchPoint{}
		for i, s := range strokes {
			if kind != input.DispatchTouchEventTypeTouchEnd {
				points = append(points, &input.TouchPoint{ID: new(float64(i)), X: s[0].x + share*(s[1].x-s[0].x), Y: s[0].y + share*(s[1].y-s[0].y)})
			}
		}
		_, err := chromedp.Call(p.Chromium(), input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points, Timestamp: eventTime(time.Now().Add(-ago))})
		check(p.t, err)
	}
	send(input.DispatchTouchEventTypeTouchStart, 0, rest)
	if moves {
		send(input.DispatchTouchEventTypeTouchMove, 0.5, rest)
		send(input.DispatchTouchEventTypeTouchMove, 1, rest)
	}
	send(input.DispatchTouchEventTypeTouchEnd, 1, 0)
}

func (p *labelPage) Tap(selector string) {
	p.t.Helper()
	at := p.Middle(selector)
	p.Touch([2]spot{at, at})
}

func testTouch(t *testing.T, open opener) {
	s := serve(t, 5, speciesFlag, ageFlag, poseFlag)
	p := open(s, "/label")
	p.Do(chromedp.EmulateViewport(820, 1100, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.Wait("innerWidth === 820")
	fileName := p.Ready()
	nose, fitted := p.Nose(), p.Scale()
	middle := spot{410, 300}
	p.Touch([2]spot{middle.plus(-50, 0), middle.plus(-100, 0)}, [2]spot{middle.plus(50, 0), middle.plus(100, 0)})
	eventually(t, "a pinch to double the size", func() bool { return math.Abs(p.Scale()/fitted-2) < 0.1 })
	p.Wait(`!document.querySelector(".mark")`)
	p.Tap("[data-command=actualSize]")
	eventually(t, "the whole image", func() bool { return p.Scale() == fitted })

	off := nose.plus(60, 40)
	p.Touch([2]spot{off, off})
	p.Touch([2]spot{off.plus(15, 10), nose.plus(15, 10)})
	p.Tap(".point:last-child .eye")
	p.Tap(".classes [role=option]:nth-child(2)")
	p.Tap(".slider [type=range]")
	p.Wait(`document.querySelector(".amount").value`)
	p.Inspect("label-tablet")
	p.Tap("[data-command=save]")
	eventually(t, "the label", func() bool { return s.Admin.Status().Labels == 1 })
	row, want := p.Exported()[fileName], s.Truth[fileName].Nose
	expectNear(t, "the nose", pointIn(t, row, "nose"), spot{want[0], want[1]}, 1)
	if age, _ := strconv.ParseFloat(row["age"], 64); row["species"] != "fox" || math.Abs(age-30) > 1 {
		t.Errorf("stored %v", row)
	}
}
