package project

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// Lease is what a signed lease string says. Nothing is stored for it, so a label
// is still taken after the hold on its image has ended, or after a restart.
type Lease struct {
	Image question.ImageID
	kind  queue.Kind
	// shown is the last label behind the saved answers that came with the lease, or 0 if none came.
	shown question.LabelID
}

// leaseSigner issues leases and checks them.
type leaseSigner struct{ secret []byte }

func newLeaseSigner(ctx context.Context, d *db.DB) (leaseSigner, error) {
	secret, err := db.ChangeDocument(ctx, d, "lease_secret", func(secret *string) error {
		if *secret == "" {
			*secret = rand.Text()
		}
		return nil
	})
	return leaseSigner{[]byte(secret)}, err
}

// sign returns a string that differs each time, so that a page can tell two leases of one image apart.
func (s leaseSigner) sign(lease Lease, person question.PersonID) string {
	return s.seal(fmt.Sprintf("%d.%d.%s.%d", lease.Image, lease.kind, rand.Text()[:16], lease.shown), person)
}

func (s leaseSigner) seal(claim string, person question.PersonID) string {
	mac := hmac.New(sha256.New, s.secret)
	fmt.Fprintf(mac, "%d.%s", person, claim)
	return fmt.Sprintf("%s.%x", claim, mac.Sum(nil)[:12])
}

// ParseLease checks that a lease string was issued to the person.
func (s leaseSigner) ParseLease(person question.PersonID, signed string) (lease Lease, err error) {
	claim := signed[:max(0, strings.LastIndex(signed, "."))]
	if !hmac.Equal([]byte(signed), []byte(s.seal(claim, person))) {
		return Lease{}, question.Invalidf("lease", "this is not a lease that you were given; ask for the next image")
	}
	// The claim is our own. One that waited in a browser through an upgrade ends after its random part.
	_, _ = fmt.Sscan(strings.ReplaceAll(claim, ".", " "), &lease.Image, &lease.kind, new(string), &lease.shown)
	return lease, nil
}
