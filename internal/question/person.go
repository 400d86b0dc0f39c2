package question

// Role is what a person may do.
type Role string

// The roles. An admin may do all that an annotator may.
const (
	Annotator Role = "annotator"
	Admin     Role = "admin"
)

// Person is someone who labels, or whose labels were imported.
type Person struct {
	ID   PersonID `json:"id"`
	Name string   `json:"name"`
	Role Role     `json:"role"`
	// Revoked says that the person's access was taken away. Their labels still count.
	Revoked bool `json:"revoked"`
}

// PersonName returns a name as it is stored, or why nobody can have it.
func PersonName(name string) (string, error) {
	name = CleanName(name)
	return name, checkName("name", "person", name)
}
