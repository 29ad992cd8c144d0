from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from app.views import worklist

    st.session_state["annotator"] = "me"
    done = st.session_state.setdefault("done", [False] * 4)
    st.session_state["shown"] = index = worklist.position(done, st.session_state.get("list"))
    if index is not None:
        screen = worklist.present("<p>An item</p>", index)
        if st.session_state.get("rests"):
            worklist.rest_after_saving(screen)
        st.button(
            "Save", on_click=worklist.submit, args=(screen, lambda: done.__setitem__(index, True), index)
        )


def shown_after(app, *clicks):
    shown = []
    for label in clicks:
        next(button for button in app.button if button.label == label).click().run()
        shown.append(app.session_state["shown"])
    return shown


def test_a_skipped_item_goes_to_the_end():
    app = AppTest.from_function(page, default_timeout=30).run()
    clicks = ["Skip", "Save", "Next", "Save", "Skip", "Save", "Save"]
    assert shown_after(app, *clicks) == [1, 2, 3, 0, 2, 0, None]


def test_a_skip_holds_only_in_its_own_list():
    app = AppTest.from_function(page, default_timeout=30).run()
    assert shown_after(app, "Skip") == [1]
    app.session_state["list"] = "another"
    assert app.run().session_state["shown"] == 0


def test_the_next_item_takes_no_label_at_first_and_the_one_before_does(monkeypatch):
    monkeypatch.setattr("app.views.worklist.DOUBLE_CLICK_SECONDS", 3600)
    app = AppTest.from_function(page, default_timeout=30)
    app.session_state["rests"] = True
    assert shown_after(app.run(), "Save", "Save", "Previous") == [1, 1, 0]
    monkeypatch.setattr("app.views.worklist.DOUBLE_CLICK_SECONDS", 0)
    assert shown_after(app, "Save", "Save") == [1, 2]
