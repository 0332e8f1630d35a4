;;; emacs.el --- Eglot with no plugin, as docs/editors.md configures it  -*- lexical-binding: t -*-

(require 'cl-lib)

(defconst journey-patience 60
  "Seconds.  Long enough for a loaded machine; only a failing test waits it out.")

(defun journey-wait (what found)
  "Poll until FOUND returns something, and return that.  WHAT names it."
  (let ((deadline (+ (float-time) journey-patience)) result)
    (while (not (setq result (funcall found)))
      (when (> (float-time) deadline)
        (error "Waited in vain for %s, in %s" what (buffer-list)))
      (accept-process-output nil 0.05))
    result))

(defun journey-sees (text)
  "Wait for the selected window to show TEXT, and make its buffer current."
  (journey-wait text (lambda ()
                       (set-buffer (window-buffer))
                       (string-search text (buffer-string)))))

(defun journey-visit (file line)
  "Go to LINE of FILE."
  (switch-to-buffer file)
  (goto-char (point-min))
  (forward-line (1- line)))

(defun journey-action (title)
  "Run the code action at point whose title holds TITLE."
  (eglot-execute
   (eglot-current-server)
   (journey-wait title (lambda ()
                         (cl-find-if (lambda (action) (string-search title (plist-get action :title)))
                                     (eglot-code-actions (point) (point)))))))

(setenv "ASKBASE_MODEL" "openai-compatible:scripted")
(setenv "ASKBASE_BASE_URL" (getenv "SCRIPTED_URL"))
(advice-add 'y-or-n-p :override (lambda (&rest _) t))

(with-temp-buffer
  (insert-file-contents (expand-file-name "docs/editors.md" (getenv "REPOSITORY")))
  (search-forward "```elisp\n")
  (eval-region (point) (- (search-forward "```") 3)))

;; Batch mode has no command loop, so `eglot-ensure' would never connect.
(write-region "ask: Where is the request timeout set?\n" nil "todo.txt")
(find-file "todo.txt")
(let ((eglot-sync-connect t))
  (apply #'eglot--connect (eglot--guess-contact)))

(journey-action "Ask")
(journey-sees "It is set in")

(journey-visit "todo.txt" 1)
(let (hover)
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
  (cl-assert (string-search "It is set in" (journey-wait "the hover" (lambda () hover)))))
(journey-action "src/config.py:5")
(journey-sees "Settings for the HTTP client")
(cl-assert (= 5 (line-number-at-pos (window-point))))

(journey-visit "todo.txt" 2)
(insert "ask: Raise the timeout to a minute.")
(journey-action "Ask")
(journey-sees "I propose a minute.")
(journey-visit "todo.txt" 2)
(journey-action "Review")
(journey-sees "+REQUEST_TIMEOUT_SECONDS = 60")
(journey-visit "todo.txt" 2)
(journey-action "Apply")
(journey-wait "the edit" (lambda ()
                           (with-current-buffer "config.py"
                             (string-search "SECONDS = 60" (buffer-string)))))

;;; emacs.el ends here
