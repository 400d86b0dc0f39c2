package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/rogpeppe/go-internal/robustio"
)

// Replace gives a finished file its name. Windows refuses while any program has either open, so this
// outwaits a reader or a virus scanner, and names the cause if the file stays open, as in a spreadsheet.
func Replace(finished, path string) error {
	err := robustio.Rename(finished, path)
	var failure *os.LinkError
	if !errors.As(err, &failure) {
		return err
	}
	if robustio.IsEphemeralError(err) && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot replace %s, which is open in another program or is read-only: %w", path, failure.Err)
	}
	return fmt.Errorf("cannot write %s: %w", path, failure.Err)
}
