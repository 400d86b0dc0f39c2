package db

import (
	"context"
	"database/sql"
	"time"

	"labeler/internal/schema"
)

// Import is the labels of a file, whose annotators are known by name.
type Import struct {
	// Person is who imports. If it is 0, that is the person named Fallback.
	Person   schema.PersonID
	Fallback string
	At       time.Time
	Labels   []schema.Label
	// Annotators names the person of each label.
	Annotators []string
}

// StoreImport changes the questions, adds the annotators who are new and stores
// the labels as one action, all or nothing. With no labels it stores no action.
func (d *DB) StoreImport(ctx context.Context, imported Import, change func(*schema.Questions) error) (id schema.ActionID, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		if err := changeQuestions(ctx, tx, change); err != nil || len(imported.Labels) == 0 {
			return err
		}
		people := map[string]schema.PersonID{}
		personNamed := func(name string) (schema.PersonID, error) {
			if people[name] != 0 {
				return people[name], nil
			}
			person, err := ensurePerson(ctx, tx, name)
			people[name] = person.ID
			return person.ID, err
		}
		for i, name := range imported.Annotators {
			if imported.Labels[i].Person, err = personNamed(name); err != nil {
				return err
			}
		}
		action := Action{Person: imported.Person, Kind: schema.ByImport, At: imported.At}
		if action.Person == 0 {
			if action.Person, err = personNamed(imported.Fallback); err != nil {
				return err
			}
		}
		id, err = appendAction(ctx, tx, action, imported.Labels)
		return err
	})
	return id, err
}
