// Package templates holds the pages' HTML as templ components.
package templates

//go:generate go tool templ generate

// Frame is what surrounds every page: the project, who is signed in, and where they are.
type Frame struct {
	Project string
	// Person is empty when nobody is signed in.
	Person       string
	Admin        bool
	Path         string
	HasVideos    bool
	HasQuestions bool
	// Demo is nil but in the demo, which has a simulated annotator to watch.
	Demo *Demo
}

// Demo is what the first page's tour of the demo needs.
type Demo struct {
	// NewPhotos is a folder of photos that are not in the project.
	NewPhotos  string
	ReadsWords bool
}

// Width is how much of the window a page takes.
type Width string

// The widths of a page.
const (
	Wide   Width = ""
	Narrow Width = "narrow"
	// Full is the whole window under the navigation bar, with no padding or scrolling.
	Full Width = "full"
)

// Page is what a page tells Layout about itself.
type Page struct {
	Title string
	Width Width
	// Styles and Script are paths under /static/. The script is an ES module.
	Styles []string
	Script string
}
