package storage

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// net/url reads a store's URL one part at a time. It can't take the whole: it has no lists of hosts, and
// would refuse or change a file's name and a password as people type them. Its errors quote what they were
// given, so none is passed on.

var (
	errNotURL = errors.New("that isn't a store's URL, such as sqlite:blog.db or redis://localhost")
	errEscape = errors.New("the URL has a stray % or ;, which must be written %25 or %3B")
	errHost   = errors.New("the URL's host must look like example.org or example.org:1234")

	// optionsStart tells the ? before the options from one in a file's name or a password.
	optionsStart = regexp.MustCompile(`\?[\w&-]+=`)
	blogPattern  = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

	// A database's name stands as it is typed, % included, but for the signs that would mean something else.
	escapePath   = strings.NewReplacer("?", "%3F", "#", "%23", "=", "%3D", "@", "%40")
	unescapePath = strings.NewReplacer("%3F", "?", "%3f", "?", "%23", "#", "%3D", "=", "%3d", "=", "%40", "@")
)

// IsURL tells a store's URL from its name.
func IsURL(text string) bool { return strings.Contains(text, ":") }

// Parse reads a store's URL, and takes one with an unknown scheme for a server's.
// Check also holds it against what its engine can do.
func (es Engines) Parse(text string) (Address, error) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(text), ":")
	start, err := url.Parse(scheme + ":")
	// One letter is a Windows drive.
	if !found || err != nil || len(start.Scheme) < 2 {
		return Address{}, errNotURL
	}
	a := Address{Scheme: start.Scheme}
	for i := range es {
		if slices.Contains(es[i].Schemes, a.Scheme) {
			a.engine = &es[i]
			break
		}
	}
	rest, slashes := strings.CutPrefix(rest, "//")
	var query string
	switch {
	case a.InFile():
		a.Path, query = cutOptions(rest)
	case slashes || rest == "" || rest[0] == '?':
		query, err = a.readServer(rest)
	default:
		err = errNotURL
	}
	if err == nil {
		err = a.readOptions(query)
	}
	if err != nil {
		return Address{}, err
	}
	return a, nil
}

func cutOptions(text string) (before, query string) {
	at := optionsStart.FindStringIndex(text)
	if at == nil {
		return text, ""
	}
	return text[:at[0]], text[at[0]+1:]
}

// readServer reads USER:PASSWORD@HOST,HOST/PATH, and returns the options that follow.
func (a *Address) readServer(text string) (query string, err error) {
	if at := strings.LastIndex(text, "@"); at >= 0 {
		if err := a.readUser(text[:at]); err != nil {
			return "", err
		}
		text = text[at+1:]
	}
	if strings.Contains(text, "#") {
		return "", errors.New("a store's URL has no #fragment, and a # in a name must be written %23")
	}
	text, query, _ = strings.Cut(text, "?")
	if strings.Contains(text, "=") {
		return "", errors.New("the URL's options must begin with a ?, and a = in a name must be written %3D")
	}
	hosts, path, _ := strings.Cut(text, "/")
	a.Path = unescapePath.Replace(path)
	a.Hosts, err = parseHosts(hosts)
	return query, err
}

// readUser reads all that comes before the last @, so a password needs only its % escaped.
func (a *Address) readUser(text string) error {
	// If that @ is an option's, what follows it must not be taken for the host, and be sent the password.
	if before, query := cutOptions(text); query != "" {
		hosts, _, _ := strings.Cut(before, "/")
		_, err := parseHosts(hosts)
		if err == nil || strings.Contains(before, "@") {
			return errors.New("an @ in an option must be written %40, and a ? in a password %3F")
		}
	}
	user, password, _ := strings.Cut(text, ":")
	var userErr, passwordErr error
	a.User, userErr = url.PathUnescape(user)
	a.Password, passwordErr = url.PathUnescape(password)
	if userErr != nil || passwordErr != nil {
		return errEscape
	}
	return nil
}

func parseHosts(list string) (hosts []string, err error) {
	for host := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		parsed, err := url.Parse("http://" + host)
		// net/url allows signs in a host that only a slip puts there.
		if err != nil || parsed.Hostname() == "" || strings.ContainsAny(host, `?#%!$&'"()*+;<>`) {
			return nil, errHost
		}
		_, err = strconv.ParseUint(cmp.Or(parsed.Port(), "0"), 10, 16)
		if err != nil || strings.HasSuffix(host, ":") {
			return nil, errHost
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

func (a *Address) readOptions(query string) error {
	options, err := url.ParseQuery(query)
	if err != nil {
		return errEscape
	}
	if options.Has("password") {
		return errors.New("a password goes before the host, as in user:password@host, " +
			"or in the variable that password_env= names")
	}
	for name, values := range options {
		if len(slices.Compact(slices.Clone(values))) > 1 {
			return fmt.Errorf("the URL gives the option %q twice, with different values", name)
		}
		if values[0] == "" {
			return fmt.Errorf("the URL gives the option %q no value", name)
		}
	}
	a.Options = options
	a.Blog = cmp.Or(options.Get("blog"), DefaultBlog)
	if !blogPattern.MatchString(a.Blog) {
		return errors.New("a blog's name is up to 40 of a-z, 0-9, - and _")
	}
	return nil
}
