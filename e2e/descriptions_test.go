package e2e

import "testing"

func TestAnnotatorsSeeAClassesDescription(t *testing.T) {
	s := serve(t, 12, speciesFlag)
	b := s.Browser(s.Link)
	b.Open("/questions")
	b.Click(".chips button")
	b.Fill("dialog [name=description]", "large,  with <b>antlers\r")
	b.Wait(`!document.querySelector("dialog")`)
	// A change of name leaves the description alone.
	s.Admin.Call("PATCH", "/questions/1/classes/1", object{"name": "roe"}, nil)

	b.Open("/label")
	b.WaitText("large, with <b>antlers")
	b.Press("roe")
	b.Wait(`document.querySelector(".class-description").textContent === "large, with <b>antlers"`)
	b.Inspect("label-description")
}
