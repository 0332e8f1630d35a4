// Keeps the end of a growing answer in view, unless the user has scrolled away from it.

/** A scroll position can be a fraction of a pixel short. */
const SLACK_PX = 2;

export class Follower {
  /** Where this last scrolled to, or infinity once the user has gone elsewhere. */
  private top = 0;

  constructor(private readonly view: HTMLElement) {}

  /** Brings the newest question to the top, and follows from there. */
  restart(): void {
    const { view } = this;
    const turn = view.lastElementChild ?? view;
    // `scrollIntoView` would also scroll the frames that VS Code puts around the page.
    view.scrollBy(0, turn.getBoundingClientRect().top - view.getBoundingClientRect().top);
    this.top = view.scrollTop;
  }

  /** Whether the newest question has been scrolled out of view. */
  get isPastQuestion(): boolean {
    const turn = this.view.lastElementChild;
    return turn !== null && turn.getBoundingClientRect().top < -SLACK_PX;
  }

  /** Runs `draw`, which may make the content grow. */
  follow(draw: () => void): void {
    const { view } = this;
    const end = view.scrollHeight - view.clientHeight;
    const isFollowing = view.scrollTop >= Math.min(this.top, end) - SLACK_PX;

    draw();
    if (isFollowing) view.scrollTop = view.scrollHeight;
    this.top = isFollowing ? view.scrollTop : Infinity;
  }
}
