--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alembic_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: debt; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.debt (
    project_id integer NOT NULL,
    feedback_id text NOT NULL COLLATE pg_catalog."C",
    since bigint NOT NULL,
    counted text COLLATE pg_catalog."C"
);


--
-- Name: feedback; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.feedback (
    project_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    author text NOT NULL COLLATE pg_catalog."C",
    sentiment text COLLATE pg_catalog."C",
    reasons text COLLATE pg_catalog."C",
    partial_count integer NOT NULL,
    partial_positive integer NOT NULL,
    partial_negative integer NOT NULL,
    partial_neutral integer NOT NULL,
    score integer,
    score_updated_at bigint,
    score_pending boolean NOT NULL,
    capability text COLLATE pg_catalog."C",
    prompt_fingerprint text COLLATE pg_catalog."C",
    model text COLLATE pg_catalog."C",
    channel text COLLATE pg_catalog."C",
    surface text COLLATE pg_catalog."C",
    locale text COLLATE pg_catalog."C",
    brand text COLLATE pg_catalog."C",
    subject_id text COLLATE pg_catalog."C",
    overridden_prompt_ids text COLLATE pg_catalog."C",
    workload_id text COLLATE pg_catalog."C",
    request_log_id text COLLATE pg_catalog."C",
    turn_id text COLLATE pg_catalog."C",
    cited_log_id text COLLATE pg_catalog."C",
    provider_unique_id text COLLATE pg_catalog."C",
    id_kinds integer NOT NULL,
    client_unique_id text COLLATE pg_catalog."C",
    cited_workload_id text COLLATE pg_catalog."C",
    output_hash bigint,
    question_hash bigint,
    creator_unique_id text COLLATE pg_catalog."C",
    creator_type text COLLATE pg_catalog."C",
    fingerprint_id text COLLATE pg_catalog."C",
    rater_hash bigint NOT NULL,
    collector text COLLATE pg_catalog."C",
    cast_at bigint,
    has_consent boolean NOT NULL,
    has_correction boolean NOT NULL,
    is_placeholder boolean NOT NULL,
    explanation text COLLATE pg_catalog."C",
    explanation_folded text COLLATE pg_catalog."C"
);


--
-- Name: feedback_text; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.feedback_text (
    project_id integer NOT NULL,
    feedback_id text NOT NULL COLLATE pg_catalog."C",
    question text COLLATE pg_catalog."C",
    original_output text COLLATE pg_catalog."C",
    revised_output text COLLATE pg_catalog."C",
    lookups text COLLATE pg_catalog."C"
);


--
-- Name: imported_row; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_row (
    project_id integer NOT NULL,
    source bigint NOT NULL,
    row_key bigint NOT NULL,
    line bigint NOT NULL
);


--
-- Name: partial; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.partial (
    project_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    feedback_id text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    author text NOT NULL COLLATE pg_catalog."C",
    creator_unique_id text COLLATE pg_catalog."C",
    fingerprint_id text COLLATE pg_catalog."C",
    sentiment text COLLATE pg_catalog."C",
    anchor text NOT NULL COLLATE pg_catalog."C",
    start_at integer,
    end_at integer,
    start_utf16 integer,
    end_utf16 integer,
    sent_start integer,
    sent_end integer,
    sent_unit text COLLATE pg_catalog."C",
    place_hash bigint NOT NULL,
    passage_hash bigint NOT NULL,
    explanation text COLLATE pg_catalog."C",
    focus_section text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: passage_total; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.passage_total (
    capability text COLLATE pg_catalog."C",
    prompt_fingerprint text COLLATE pg_catalog."C",
    model text COLLATE pg_catalog."C",
    workload_id text COLLATE pg_catalog."C",
    channel text COLLATE pg_catalog."C",
    surface text COLLATE pg_catalog."C",
    locale text COLLATE pg_catalog."C",
    brand text COLLATE pg_catalog."C",
    project_id integer NOT NULL,
    grain integer NOT NULL,
    day integer NOT NULL,
    slice_hash bigint NOT NULL,
    sentiment text NOT NULL COLLATE pg_catalog."C",
    passage_hash bigint NOT NULL,
    times bigint NOT NULL
);


--
-- Name: project; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.project (
    id integer NOT NULL,
    public_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    time_zone text NOT NULL COLLATE pg_catalog."C",
    reasons text NOT NULL COLLATE pg_catalog."C",
    subject_url_template text COLLATE pg_catalog."C",
    replay_url_template text COLLATE pg_catalog."C",
    public_key text NOT NULL COLLATE pg_catalog."C",
    private_key_hash text NOT NULL COLLATE pg_catalog."C",
    signing_secret text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);


--
-- Name: reason_total; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.reason_total (
    capability text COLLATE pg_catalog."C",
    prompt_fingerprint text COLLATE pg_catalog."C",
    model text COLLATE pg_catalog."C",
    workload_id text COLLATE pg_catalog."C",
    channel text COLLATE pg_catalog."C",
    surface text COLLATE pg_catalog."C",
    locale text COLLATE pg_catalog."C",
    brand text COLLATE pg_catalog."C",
    project_id integer NOT NULL,
    grain integer NOT NULL,
    day integer NOT NULL,
    slice_hash bigint NOT NULL,
    reason text NOT NULL COLLATE pg_catalog."C",
    times bigint NOT NULL
);


--
-- Name: request_log; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.request_log (
    project_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    template_id text NOT NULL COLLATE pg_catalog."C",
    provider_unique_id text COLLATE pg_catalog."C",
    provider_request_id text COLLATE pg_catalog."C",
    client_unique_id text COLLATE pg_catalog."C",
    output_hash bigint,
    created_at bigint NOT NULL
);


--
-- Name: template; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.template (
    project_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    workload_id text COLLATE pg_catalog."C"
);


--
-- Name: total; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.total (
    capability text COLLATE pg_catalog."C",
    prompt_fingerprint text COLLATE pg_catalog."C",
    model text COLLATE pg_catalog."C",
    workload_id text COLLATE pg_catalog."C",
    channel text COLLATE pg_catalog."C",
    surface text COLLATE pg_catalog."C",
    locale text COLLATE pg_catalog."C",
    brand text COLLATE pg_catalog."C",
    project_id integer NOT NULL,
    grain integer NOT NULL,
    day integer NOT NULL,
    slice_hash bigint NOT NULL,
    feedback_count bigint NOT NULL,
    helpful bigint NOT NULL,
    unhelpful bigint NOT NULL,
    neutral bigint NOT NULL,
    scored bigint NOT NULL,
    scored_positive bigint NOT NULL,
    scored_negative bigint NOT NULL,
    score_sum bigint NOT NULL,
    highlighted bigint NOT NULL,
    partial_count bigint NOT NULL,
    partial_positive bigint NOT NULL,
    partial_negative bigint NOT NULL,
    partial_neutral bigint NOT NULL,
    matched bigint NOT NULL
);


--
-- Name: vote_marker; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.vote_marker (
    project_id integer NOT NULL,
    rater_hash bigint NOT NULL,
    turn_id text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    cast_at bigint NOT NULL
);


--
-- Name: workload; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.workload (
    project_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    merged_into_id text COLLATE pg_catalog."C"
);


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.alembic_version VALUES ('0001');


--
-- Data for Name: debt; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.debt VALUES (2, '06647e423f8ba55a44385dd55803894b', 1799343300392229, NULL);
INSERT INTO public.debt VALUES (2, '06647e41b80a40ca656dcb209c06bf66', 1799343300417295, '[[739707,"pricing","0123456789abcdef","model-a","06647e41b732680feefc5e98d5ded580","TEXT","APP","fr-CA","Vélo Nord"],[1,0,1,0,1,0,1,-5000,1,4,1,2,1,1],["incorrect","too_expensive"],[["DISLIKE",-9167089102569137448],["DISLIKE",5344538420027178218],["LIKE",-7098280873052979939],["NEUTRAL",3474053793986588915]]]');
INSERT INTO public.debt VALUES (2, '06647e41b9eed2345851b2d7dc4ab1fd', 1799343300467552, '[[739707,"pricing","0123456789abcdef","model-a","06647e41b732680feefc5e98d5ded580","TEXT","APP","fr-CA","Vélo Nord"],[1,0,1,0,1,0,1,-10000,0,0,0,0,0,1],["incorrect","too_expensive"],[]]');


--
-- Data for Name: feedback; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.feedback VALUES (2, '06647e41b9c6e65befbf630017ef8c6e', 1799343291612863, 1799343291612863, 'PUBLIC', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343291633482, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'turn-device', NULL, NULL, 4, NULL, NULL, NULL, NULL, NULL, NULL, 'device-1', -2899275344201637701, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (2, '06647e41ba9a00001e2b87c5e39b2e5a', 1799343291668662, 1799343291668662, 'TOKEN', 'DISLIKE', '
retired
', 0, 0, 0, 0, -10000, 1799343291676230, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'turn-rater', NULL, NULL, 4, NULL, NULL, NULL, NULL, 'björn', NULL, NULL, -7973966228146405514, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (2, '06647e41bad3246dff0a04202dd5d58d', 1799343291681467, 1799343291681467, 'TOKEN', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343291695898, false, 'routes', '0123456789abcdef', 'model-a', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', NULL, NULL, '06647e41b6718676bcf152d6254a8ce3', NULL, NULL, 4, NULL, NULL, -2158364600227021908, -5144418284259468671, '李', NULL, NULL, -3459762719012381099, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (2, '06647e41bb31a40d98cc9b2ef23b5269', 1768446000000000, 1768446000000000, 'PRIVATE', 'NEUTRAL', NULL, 0, 0, 0, 0, 0, 1799343291716804, false, 'routes', '0123456789abcdef', 'model-b', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e41b732680feefc5e98d5ded580', '06647e41b77f9e4e3c48ab14f3c1fb5d', 'turn-correction', '06647e41b77f9e4e3c48ab14f3c1fb5d', 'call-1', 7, 'chat-1', '06647e41b732680feefc5e98d5ded580', -2297903307073011742, -3674563506772370785, NULL, 'AGENT', NULL, 0, NULL, NULL, true, true, false, '=1+1', '=1+1');
INSERT INTO public.feedback VALUES (2, '06647e41bb68f8224affd6f37498afb7', 1799343291719898, 1799343291719898, 'PUBLIC', NULL, NULL, 1, 1, 0, 0, 10000, 1799343291733926, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 5948639234251256033, NULL, NULL, NULL, 'device-2', -3248931056685689413, NULL, NULL, true, false, true, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e40a2b380d24d804c55b1350b71', 1768446000000000, 1768446000000000, 'PRIVATE', 'NEUTRAL', NULL, 0, 0, 0, 0, 0, 1799343273328598, false, 'routes', '0123456789abcdef', 'model-b', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e40a0eb7f9ea8c77567b3fe60cf', '06647e40a115f751f0b88d1b50ab2908', 'turn-correction', '06647e40a115f751f0b88d1b50ab2908', 'call-1', 7, 'chat-1', '06647e40a0eb7f9ea8c77567b3fe60cf', -2297903307073011742, -3674563506772370785, NULL, 'AGENT', NULL, 0, NULL, NULL, true, true, false, '=1+1', '=1+1');
INSERT INTO public.feedback VALUES (3, '06647e40a1659812fd5e376b36981504', 1774989000123456, 1799343273285425, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 4, 1, 2, 1, -5000, 1799343273287794, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e40a0eb7f9ea8c77567b3fe60cf', '06647e40a0e62b26af14012a69e8104e', 'turn-creator', NULL, NULL, 4, NULL, NULL, 3477394696464807210, 309786584373361897, 'zoë', NULL, 'device-zoë', -6585802435007339223, NULL, 1774988999000001, true, false, false, 'Straße: it''s 15 €,
not "12" \ 100%.', 'strasse: it''s 15 €,
not "12" \ 100%.');
INSERT INTO public.feedback VALUES (3, '06647e40a23dbffd2ac787726b22d289', 1774989000123456, 1774989000123456, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 0, 0, 0, 0, -10000, 1799343273297214, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e40a0eb7f9ea8c77567b3fe60cf', '06647e40a0e62b26af14012a69e8104e', 'turn-deleted', NULL, NULL, 4, NULL, NULL, 3477394696464807210, 309786584373361897, 'léa', NULL, 'device-zoë', -4731103985852908446, NULL, 1774988999000001, true, false, false, 'Straße: it''s 15 €,
not "12" \ 100%.', 'strasse: it''s 15 €,
not "12" \ 100%.');
INSERT INTO public.feedback VALUES (3, '06647e40a22cc6a3bb1dbe27a3a1a6f6', 1799343273289906, 1799343273289906, 'PUBLIC', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343273293549, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'turn-device', NULL, NULL, 4, NULL, NULL, NULL, NULL, NULL, NULL, 'device-1', -2899275344201637701, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e40a273197bba061f10f09bcee9', 1799343273308869, 1799343273308869, 'TOKEN', 'DISLIKE', '
retired
', 0, 0, 0, 0, -10000, 1799343273310542, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'turn-rater', NULL, NULL, 4, NULL, NULL, NULL, NULL, 'björn', NULL, NULL, -7973966228146405514, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e40a287aee75ed5e5f5ff799d8f', 1799343273312657, 1799343273312657, 'TOKEN', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343273315941, false, 'routes', '0123456789abcdef', 'model-a', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', NULL, NULL, '06647e40a07cb5be63359530bab46fc8', NULL, NULL, 4, NULL, NULL, -2158364600227021908, -5144418284259468671, '李', NULL, NULL, -3459762719012381099, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e40a2ca734c65b49f73803d0758', 1799343273330311, 1799343273330311, 'PUBLIC', NULL, NULL, 1, 1, 0, 0, 10000, 1799343273333248, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 5948639234251256033, NULL, NULL, NULL, 'device-2', -3248931056685689413, NULL, NULL, true, false, true, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e41ee9fdf3951485b19f65d852e', 1770717600000000, 1770717600000000, 'PRIVATE', 'DISLIKE', NULL, 1, 0, 1, 0, -10000, 1799343295132595, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e40a0eb7f9ea8c77567b3fe60cf', '06647e40a13d54b1ee596aa646e30156', 'import-feedback', '06647e40a13d54b1ee596aa646e30156', 'call-2', 7, 'chat-2', '06647e40a0eb7f9ea8c77567b3fe60cf', 3477394696464807210, 309786584373361897, 'émile', 'HUMAN', 'device-émile', 6745534755424921122, 'kiosk-1.0', NULL, true, true, false, 'Trop cher
vraiment', 'trop cher
vraiment');
INSERT INTO public.feedback VALUES (3, '06647e41ef30c1fa357d0994fbab42d3', 1770717600000000, 1770717600000000, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 0, 0, 0, 0, -10000, 1799343295132595, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e40a11638cffc4e0ace7485cd2b', '06647e40a0e62b26af14012a69e8104e', 'import-vote', NULL, NULL, 4, NULL, NULL, 3477394696464807210, 309786584373361897, 'émile', NULL, 'device-émile', 6745534755424921122, NULL, 1774988999000001, true, false, false, 'Straße: it''s 15 €,
not "12" \ 100%.', 'strasse: it''s 15 €,
not "12" \ 100%.');
INSERT INTO public.feedback VALUES (3, '06647e41ef62bc460c94e5e1d012691a', 1799343295128217, 1799343295128217, 'PRIVATE', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343295132595, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e41ef631cd8d5a0b9b2e957212f', 1799343295128332, 1799343295128332, 'PRIVATE', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343295132595, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (2, '06647e41b80a40ca656dcb209c06bf66', 1774989000123456, 1799343300429552, 'PRIVATE', 'DISLIKE', '
too_expensive
', 5, 1, 3, 1, -5000, 1799343291607579, true, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e41b732680feefc5e98d5ded580', '06647e41b727cfa94d1cc89f0389b909', 'turn-creator', NULL, NULL, 4, NULL, NULL, 3477394696464807210, 309786584373361897, 'zoë', NULL, 'device-zoë', -6585802435007339223, NULL, 1774988999000001, true, false, false, 'Straße: it''s 15 €,
not "12" \ 100%.', 'strasse: it''s 15 €,
not "12" \ 100%.');
INSERT INTO public.feedback VALUES (3, '06647e41ef546ded550fe46574b1f912', 1770717600000000, 1770717600000000, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 0, 0, 0, 0, -10000, 1799343295132595, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e40a11638cffc4e0ace7485cd2b', '06647e40a0e62b26af14012a69e8104e', 'import-small', NULL, NULL, 4, NULL, NULL, 3477394696464807210, 309786584373361897, 'émile', NULL, 'device-émile', 6745534755424921122, NULL, 1774988999000001, true, false, false, 'Straße: it''s 15 €,
not "12" \ 100%.', 'strasse: it''s 15 €,
not "12" \ 100%.');
INSERT INTO public.feedback VALUES (3, '06647e4206d4f68f7d48556245145456', 1770717600000000, 1770717600000000, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 0, 0, 0, 0, -10000, 1799343296689033, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e4206ad111b11717e54fe964e9c', '06647e40a13d54b1ee596aa646e30156', 'csv-1', '06647e40a13d54b1ee596aa646e30156', 'call-2', 7, 'chat-2', '06647e4206ad111b11717e54fe964e9c', 3477394696464807210, 309786584373361897, 'émile', 'HUMAN', 'device-émile', 6745534755424921122, NULL, NULL, true, true, false, 'Dit "12 €", à tort', 'dit "12 €", à tort');
INSERT INTO public.feedback VALUES (3, '06647e4207727289ebfd39ced8c1c4ac', 1770768000000000, 1770768000000000, 'PRIVATE', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343296708026, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e421e21846f0d3d7438316d7607', 1770717600000000, 1770717600000000, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 0, 0, 0, 0, -10000, 1799343298213406, false, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e4206ad111b11717e54fe964e9c', '06647e40a13d54b1ee596aa646e30156', 'csv-2', '06647e40a13d54b1ee596aa646e30156', 'call-2', 7, 'chat-2', '06647e4206ad111b11717e54fe964e9c', 3477394696464807210, 309786584373361897, 'émile', 'HUMAN', 'device-émile', 6745534755424921122, NULL, NULL, true, true, false, 'Dit "12 €", à tort', 'dit "12 €", à tort');
INSERT INTO public.feedback VALUES (3, '06647e421eaaabc350b662286e7278f4', 1770768000000000, 1770768000000000, 'PRIVATE', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343298230681, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (3, '06647e421ead46f39e86476658bd18e2', 1770768000000000, 1770768000000000, 'PRIVATE', 'LIKE', NULL, 0, 0, 0, 0, 10000, 1799343298230681, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, false, false, false, NULL, NULL);
INSERT INTO public.feedback VALUES (2, '06647e423f8ba55a44385dd55803894b', 1774989000123456, 1774989000123456, 'PRIVATE', 'DISLIKE', '
incorrect
too_expensive
', 0, 0, 0, 0, NULL, NULL, true, 'pricing', '0123456789abcdef', 'model-a', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 'booking/ü-7', '["tone","a,b"]', '06647e41b78113380a5a8a364ad7600c', '06647e41b727cfa94d1cc89f0389b909', 'turn-pending', NULL, NULL, 4, NULL, NULL, 3477394696464807210, 309786584373361897, 'noé', NULL, 'device-zoë', 6670548455452369196, NULL, 1774988999000001, true, false, false, 'Straße: it''s 15 €,
not "12" \ 100%.', 'strasse: it''s 15 €,
not "12" \ 100%.');


--
-- Data for Name: feedback_text; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.feedback_text VALUES (2, '06647e41b80a40ca656dcb209c06bf66', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', NULL, '{"tarif":[12,0.5,null,true],"ville":"Montréal","serial":1180591620717411303424}');
INSERT INTO public.feedback_text VALUES (2, '06647e41bb31a40d98cc9b2ef23b5269', 'Open on Sunday?', 'Closed.', 'Open 10–16.', NULL);
INSERT INTO public.feedback_text VALUES (2, '06647e41bb68f8224affd6f37498afb7', NULL, 'Ride on the left.', NULL, NULL);
INSERT INTO public.feedback_text VALUES (3, '06647e40a2b380d24d804c55b1350b71', 'Open on Sunday?', 'Closed.', 'Open 10–16.', NULL);
INSERT INTO public.feedback_text VALUES (3, '06647e40a1659812fd5e376b36981504', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', NULL, '{"tarif":[12,0.5,null,true],"ville":"Montréal","serial":1180591620717411303424}');
INSERT INTO public.feedback_text VALUES (3, '06647e40a23dbffd2ac787726b22d289', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', NULL, '{"tarif":[12,0.5,null,true],"ville":"Montréal","serial":1180591620717411303424}');
INSERT INTO public.feedback_text VALUES (3, '06647e40a2ca734c65b49f73803d0758', NULL, 'Ride on the left.', NULL, NULL);
INSERT INTO public.feedback_text VALUES (3, '06647e41ee9fdf3951485b19f65d852e', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', '15 €.', NULL);
INSERT INTO public.feedback_text VALUES (3, '06647e41ef30c1fa357d0994fbab42d3', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', NULL, '{"tarif":[12,0.5,null,true],"ville":"Montréal","serial":1180591620717411303424}');
INSERT INTO public.feedback_text VALUES (3, '06647e41ef546ded550fe46574b1f912', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', NULL, '{"é":1.5}');
INSERT INTO public.feedback_text VALUES (3, '06647e4206d4f68f7d48556245145456', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', '15 €.', NULL);
INSERT INTO public.feedback_text VALUES (3, '06647e421e21846f0d3d7438316d7607', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', '15 €.', NULL);
INSERT INTO public.feedback_text VALUES (2, '06647e423f8ba55a44385dd55803894b', 'Combien coûte un vélo ?', 'Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。', NULL, '{"tarif":[12,0.5,null,true],"ville":"Montréal","serial":1180591620717411303424}');


--
-- Data for Name: imported_row; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.imported_row VALUES (3, 0, 2341101375098995008, 2);
INSERT INTO public.imported_row VALUES (3, 0, -6451150528448422741, 14);
INSERT INTO public.imported_row VALUES (3, 0, -5464343619446839331, 16);
INSERT INTO public.imported_row VALUES (3, 0, -2889333215935648689, 18);
INSERT INTO public.imported_row VALUES (3, 0, -1537020497880795415, 13);
INSERT INTO public.imported_row VALUES (3, 0, 3666846231416988128, 11);
INSERT INTO public.imported_row VALUES (3, 0, 4079024661998060955, 12);
INSERT INTO public.imported_row VALUES (3, 0, 4665210173555096242, 17);
INSERT INTO public.imported_row VALUES (3, 0, 6561150138368733220, 15);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 108529027050384433, 3);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 1866103637419564376, 2);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 2090578207659370279, 1);
INSERT INTO public.imported_row VALUES (3, 0, 3188800190933171430, 55986164007409132);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, -2203404472176907850, 5);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, -927351553392617283, 7);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 1121219363615545916, 8);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 1121219363615545917, 9);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 1179891400948035992, 6);
INSERT INTO public.imported_row VALUES (3, 55986164007409132, 1242929793502382276, 4);
INSERT INTO public.imported_row VALUES (3, 0, -6034734886826934714, -12956995847800362);
INSERT INTO public.imported_row VALUES (3, 0, 1821363765143881622, -51333088934205255);
INSERT INTO public.imported_row VALUES (3, 12713611679724751, 757245591753488730, 2);
INSERT INTO public.imported_row VALUES (3, 0, -3246274192720296428, 12713611679724751);
INSERT INTO public.imported_row VALUES (3, 12713611679724751, -1531709420015542419, 3);
INSERT INTO public.imported_row VALUES (3, 12713611679724751, -1531709420015542418, 4);


--
-- Data for Name: partial; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.partial VALUES (2, '06647e41b8bdb25be85dc04febabf600', '06647e41b80a40ca656dcb209c06bf66', 1799343291542280, 1799343291542280, 'PRIVATE', 'zoë', 'device-zoë', 'DISLIKE', 'EXACT', 17, 21, 18, 22, 18, 22, 'UTF16', 1011134548639622466, -9167089102569137448, 'Prix périmé', '12 €');
INSERT INTO public.partial VALUES (2, '06647e41b8f46df706a35335f64e9b21', '06647e41b80a40ca656dcb209c06bf66', 1799343291559724, 1799343291559724, 'PRIVATE', 'zoë', 'device-zoë', 'LIKE', 'RELOCATED', 52, 60, 53, 61, 0, 8, 'CODE_POINT', -2671439895277604738, -7098280873052979939, NULL, '返却は18時まで');
INSERT INTO public.partial VALUES (2, '06647e41b94a4d071dc6f11ec2dbf572', '06647e41b80a40ca656dcb209c06bf66', 1799343291581286, 1799343291581286, 'PRIVATE', 'zoë', 'device-zoë', 'NEUTRAL', 'AMBIGUOUS', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3390338151054374958, 3474053793986588915, NULL, 'Bring a lock');
INSERT INTO public.partial VALUES (2, '06647e41b982727e9db8b1f5e6321c20', '06647e41b80a40ca656dcb209c06bf66', 1799343291596280, 1799343291596280, 'PRIVATE', 'zoë', 'device-zoë', 'DISLIKE', 'NOT_FOUND', NULL, NULL, NULL, NULL, NULL, NULL, NULL, -1411791081730753880, 5344538420027178218, NULL, 'Helmets are free');
INSERT INTO public.partial VALUES (2, '06647e41bb6c6ab61fc0b3ec057553b3', '06647e41bb68f8224affd6f37498afb7', 1799343291719898, 1799343291719898, 'PUBLIC', NULL, 'device-2', 'LIKE', 'EXACT', 12, 16, 12, 16, NULL, NULL, NULL, 7652574515949705671, 3895477352616043580, NULL, 'left');
INSERT INTO public.partial VALUES (3, '06647e40a1bfbec1ce6a0b24916653c2', '06647e40a1659812fd5e376b36981504', 1799343273260479, 1799343273260479, 'PRIVATE', 'zoë', 'device-zoë', 'DISLIKE', 'EXACT', 17, 21, 18, 22, 18, 22, 'UTF16', 1011134548639622466, -9167089102569137448, 'Prix périmé', '12 €');
INSERT INTO public.partial VALUES (3, '06647e40a1e9958dda1e62ca2e0d300f', '06647e40a1659812fd5e376b36981504', 1799343273273543, 1799343273273543, 'PRIVATE', 'zoë', 'device-zoë', 'LIKE', 'RELOCATED', 52, 60, 53, 61, 0, 8, 'CODE_POINT', -2671439895277604738, -7098280873052979939, NULL, '返却は18時まで');
INSERT INTO public.partial VALUES (3, '06647e40a204b18880a045c777fcb153', '06647e40a1659812fd5e376b36981504', 1799343273280524, 1799343273280524, 'PRIVATE', 'zoë', 'device-zoë', 'NEUTRAL', 'AMBIGUOUS', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3390338151054374958, 3474053793986588915, NULL, 'Bring a lock');
INSERT INTO public.partial VALUES (3, '06647e40a217dbf6802ce833ebc9b009', '06647e40a1659812fd5e376b36981504', 1799343273285425, 1799343273285425, 'PRIVATE', 'zoë', 'device-zoë', 'DISLIKE', 'NOT_FOUND', NULL, NULL, NULL, NULL, NULL, NULL, NULL, -1411791081730753880, 5344538420027178218, NULL, 'Helmets are free');
INSERT INTO public.partial VALUES (3, '06647e40a2cabec50e12fd6efb251be6', '06647e40a2ca734c65b49f73803d0758', 1799343273330311, 1799343273330311, 'PUBLIC', NULL, 'device-2', 'LIKE', 'EXACT', 12, 16, 12, 16, NULL, NULL, NULL, 7652574515949705671, 3895477352616043580, NULL, 'left');
INSERT INTO public.partial VALUES (3, '06647e41ef0d368215a0c3e45048c30a', '06647e41ee9fdf3951485b19f65d852e', 1770717600000000, 1770717600000000, 'PRIVATE', 'émile', 'device-émile', 'DISLIKE', 'EXACT', 7, 13, 8, 14, 7, 13, 'CODE_POINT', -7310698433426720993, -2251440394289771567, 'Trop cher
vraiment', 'rental');
INSERT INTO public.partial VALUES (2, '06647e42405166fcb75743591a0f7e48', '06647e41b80a40ca656dcb209c06bf66', 1799343300429552, 1799343300429552, 'PRIVATE', 'zoë', 'device-zoë', 'DISLIKE', 'EXACT', 0, 6, 0, 7, NULL, NULL, NULL, 8074513848479041044, 282354804820864581, 'Prix périmé', 'Café 🚲');


--
-- Data for Name: passage_total; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 'DISLIKE', -9167089102569137448, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 'LIKE', -7098280873052979939, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 1, 739707, -4086818595098205344, 'DISLIKE', -9167089102569137448, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 1, 739707, -4086818595098205344, 'LIKE', -7098280873052979939, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 'NEUTRAL', 3474053793986588915, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 1, 739707, -4086818595098205344, 'NEUTRAL', 3474053793986588915, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 'DISLIKE', 5344538420027178218, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 1, 739707, -4086818595098205344, 'DISLIKE', 5344538420027178218, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 'LIKE', 3895477352616043580, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 739989, 6291509000076397978, 'LIKE', 3895477352616043580, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'DISLIKE', -9167089102569137448, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'DISLIKE', 5344538420027178218, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'LIKE', -7098280873052979939, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'NEUTRAL', 3474053793986588915, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'LIKE', 3895477352616043580, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 1, 739707, -5680677938509178453, 'DISLIKE', -9167089102569137448, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 1, 739707, -5680677938509178453, 'DISLIKE', 5344538420027178218, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 1, 739707, -5680677938509178453, 'LIKE', -7098280873052979939, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 1, 739707, -5680677938509178453, 'NEUTRAL', 3474053793986588915, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 739989, 6291509000076397978, 'LIKE', 3895477352616043580, 1);
INSERT INTO public.passage_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'DISLIKE', -2251440394289771567, 1);
INSERT INTO public.passage_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 1, 739657, -5680677938509178453, 'DISLIKE', -2251440394289771567, 1);


--
-- Data for Name: project; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.project VALUES (2, '06647e4180e877ef847713226205665f', 'live', 'Asia/Tokyo', '[["incorrect", "Inexact ✗", false], ["too_expensive", "高すぎる", false], ["retired", "Dépassé", true], ["missed", "Missed something on the claim", true], ["off_target", "Didn’t answer my question", true], ["unclear", "Too long or unclear", true], ["unsafe", "Inappropriate or unsafe", true], ["other", "Other", true]]', 'https://shop.example/bookings/{subjectId}', 'https://shop.example/replay?q={question}', 'tn_pub_8764772f54e60ad25cdacf5412ac3f7b', '4e2b139b6c0c26f44dba10ee980911c56be0254124400f593345d7f97c0ab0b2', 'tn_sign_4cc4bd7481f6ced755871ee60ce0a6b2327131f46e53eddb732c4a9da26c8858', 1799343287888161);
INSERT INTO public.project VALUES (3, '06647e4194b14f5343d3b3454710a615', 'imported', 'Asia/Tokyo', '[["incorrect", "Inexact ✗", false], ["too_expensive", "高すぎる", false], ["retired", "Dépassé", true], ["missed", "Missed something on the claim", true], ["off_target", "Didn’t answer my question", true], ["unclear", "Too long or unclear", true], ["unsafe", "Inappropriate or unsafe", true], ["other", "Other", true]]', 'https://shop.example/bookings/{subjectId}', 'https://shop.example/replay?q={question}', 'tn_pub_f7f91548a20e99b64725524f46c443ea', '93c7fe1602d0ab4ceecab36ec1e5f1cd6fd0f21e38da1b438073e8de590efed7', 'tn_sign_eb564f65273b940e71dade141ce087a88f9b82b429bf4273defe74b66f08b589', 1799343289184724);


--
-- Data for Name: reason_total; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e41b732680feefc5e98d5ded580', NULL, NULL, NULL, NULL, 2, 0, 0, 9004316974682158904, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e41b732680feefc5e98d5ded580', NULL, NULL, NULL, NULL, 2, 0, 0, 9004316974682158904, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 0, -1861940138468981083, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 0, -1861940138468981083, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 2, 739707, 6291509000076397978, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 2, 739707, 6291509000076397978, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, 'TEXT', 'APP', 'fr-CA', NULL, 2, 3, 0, 6127964039253016228, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, 'TEXT', 'APP', 'fr-CA', NULL, 2, 3, 0, 6127964039253016228, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Vélo Nord', 2, 4, 0, -3999470229068198019, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Vélo Nord', 2, 4, 0, -3999470229068198019, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739707, -1861940138468981083, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739707, -1861940138468981083, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 6, 0, 393406343129552512, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 6, 0, 393406343129552512, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 2, 7, 739707, 860132460446028554, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 2, 7, 739707, 860132460446028554, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 8, 739707, -4086818595098205344, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 8, 739707, -4086818595098205344, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 2, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 3, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 4, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 6, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 7, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 8, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', NULL, NULL, NULL, NULL, 3, 0, 0, 6384190381856001003, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', NULL, NULL, NULL, NULL, 3, 0, 0, 6384190381856001003, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739707, 6291509000076397978, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739707, 6291509000076397978, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 3, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 4, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739707, -1861940138468981083, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739707, -1861940138468981083, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, 2623795022699685889, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, 2623795022699685889, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 6, 0, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739707, 860132460446028554, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739707, 860132460446028554, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 7, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739707, -5680677938509178453, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739707, -5680677938509178453, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 8, 739989, 6291509000076397978, 'retired', 1);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e40a11638cffc4e0ace7485cd2b', NULL, NULL, NULL, NULL, 3, 0, 0, 5152730883443851633, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e40a11638cffc4e0ace7485cd2b', NULL, NULL, NULL, NULL, 3, 0, 0, 5152730883443851633, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e4206ad111b11717e54fe964e9c', NULL, NULL, NULL, NULL, 3, 0, 0, 194045127334503273, 'incorrect', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, 'model-a', '06647e4206ad111b11717e54fe964e9c', NULL, NULL, NULL, NULL, 3, 0, 0, 194045127334503273, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 0, -1861940138468981083, 'incorrect', 6);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 0, -1861940138468981083, 'too_expensive', 6);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739657, 6291509000076397978, 'incorrect', 4);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739657, 6291509000076397978, 'too_expensive', 4);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e40a11638cffc4e0ace7485cd2b', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, -3356501434396702355, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e40a11638cffc4e0ace7485cd2b', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, -3356501434396702355, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a11638cffc4e0ace7485cd2b', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, 3802308506313135530, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a11638cffc4e0ace7485cd2b', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, 3802308506313135530, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, 'TEXT', 'APP', 'fr-CA', NULL, 3, 3, 0, 6127964039253016228, 'incorrect', 6);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, 'TEXT', 'APP', 'fr-CA', NULL, 3, 3, 0, 6127964039253016228, 'too_expensive', 6);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Vélo Nord', 3, 4, 0, -3999470229068198019, 'incorrect', 6);
INSERT INTO public.reason_total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Vélo Nord', 3, 4, 0, -3999470229068198019, 'too_expensive', 6);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739657, -1861940138468981083, 'incorrect', 4);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739657, -1861940138468981083, 'too_expensive', 4);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e4206ad111b11717e54fe964e9c', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, 7351008313106395652, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', NULL, 'model-a', '06647e4206ad111b11717e54fe964e9c', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, 7351008313106395652, 'too_expensive', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739657, 860132460446028554, 'incorrect', 4);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739657, 860132460446028554, 'too_expensive', 4);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e4206ad111b11717e54fe964e9c', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, 138617022827813249, 'incorrect', 2);
INSERT INTO public.reason_total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e4206ad111b11717e54fe964e9c', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, 138617022827813249, 'too_expensive', 2);


--
-- Data for Name: request_log; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.request_log VALUES (2, '06647e41b727cfa94d1cc89f0389b909', '06647e41b7405d516e6c2e979447f287', NULL, NULL, NULL, 3477394696464807210, 1799343291443294);
INSERT INTO public.request_log VALUES (2, '06647e41b77f9e4e3c48ab14f3c1fb5d', '06647e41b784276c5e48a5b2d9206782', 'call-1', NULL, 'chat-1', NULL, 1799343291465660);
INSERT INTO public.request_log VALUES (2, '06647e41b7c1fef8bfe722b8fd2199de', '06647e41b7c5920cbfe1560e44f7eb79', NULL, NULL, NULL, -2731466405545153966, 1799343291482712);
INSERT INTO public.request_log VALUES (3, '06647e40a0e62b26af14012a69e8104e', '06647e40a0f062e3112df800b2b8f0ad', NULL, NULL, NULL, 3477394696464807210, 1799343273207457);
INSERT INTO public.request_log VALUES (3, '06647e40a115f751f0b88d1b50ab2908', '06647e40a11686239a0b05a50513d170', 'call-1', NULL, 'chat-1', NULL, 1799343273219602);
INSERT INTO public.request_log VALUES (3, '06647e40a13d54b1ee596aa646e30156', '06647e40a13dc7dca0f1a70bd11821ec', NULL, NULL, NULL, -2731466405545153966, 1799343273229719);
INSERT INTO public.request_log VALUES (3, '06647e41ee21b373c7d60c966be3678d', '06647e40a13dc7dca0f1a70bd11821ec', 'call-3', 'request-3', 'chat-3', 227525730070142624, 1770714000000000);
INSERT INTO public.request_log VALUES (3, '06647e41ee63e56b2740ce9dbcbe1c01', '06647e41ee6b8cf033cc842c66c5081b', 'call-3', 'request-3', 'chat-3', 227525730070142624, 1770714000000000);


--
-- Data for Name: template; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.template VALUES (2, '06647e41b7405d516e6c2e979447f287', 'tarifs/réponse', 'tarifs/réponse', 1799343291449464, '06647e41b732680feefc5e98d5ded580');
INSERT INTO public.template VALUES (2, '06647e41b784276c5e48a5b2d9206782', 'support/default', 'support/default', 1799343291466800, '06647e41b78113380a5a8a364ad7600c');
INSERT INTO public.template VALUES (2, '06647e41b7c5920cbfe1560e44f7eb79', 'no-workload', 'no-workload', 1799343291483549, NULL);
INSERT INTO public.template VALUES (3, '06647e40a0f062e3112df800b2b8f0ad', 'tarifs/réponse', 'tarifs/réponse', 1799343273209963, '06647e40a0eb7f9ea8c77567b3fe60cf');
INSERT INTO public.template VALUES (3, '06647e40a11686239a0b05a50513d170', 'support/default', 'support/default', 1799343273219723, '06647e40a11638cffc4e0ace7485cd2b');
INSERT INTO public.template VALUES (3, '06647e40a13dc7dca0f1a70bd11821ec', 'no-workload', 'no-workload', 1799343273229773, '06647e40a0eb7f9ea8c77567b3fe60cf');
INSERT INTO public.template VALUES (3, '06647e41ee6b8cf033cc842c66c5081b', 'booking/confirm', 'Confirmation', 1799343295064981, '06647e41ee6721fb0771b39f99f6c4d8');


--
-- Data for Name: total; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.total VALUES (NULL, NULL, 'model-a', '06647e41b732680feefc5e98d5ded580', NULL, NULL, NULL, NULL, 2, 0, 0, 9004316974682158904, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 0, -1861940138468981083, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 2, 739707, 6291509000076397978, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, 'TEXT', 'APP', 'fr-CA', NULL, 2, 3, 0, 6127964039253016228, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 2, 739989, 6291509000076397978, 4, 2, 1, 0, 4, 3, 1, 20000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739707, -1861940138468981083, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('pricing', NULL, 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 6, 0, 393406343129552512, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 2, 7, 739707, 860132460446028554, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e41b732680feefc5e98d5ded580', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 2, 8, 739707, -4086818595098205344, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 0, 0, 6291509000076397978, 8, 6, 1, 0, 8, 7, 1, 60000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 3, 0, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739989, 4376361388257573814, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', NULL, 'model-a', NULL, 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 2, 6, 0, 8048666431448168671, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 2, 7, 739989, -3594621664747750358, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-a', NULL, 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 2, 8, 739989, -2874502461019773154, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, 'model-b', '06647e41b732680feefc5e98d5ded580', NULL, NULL, NULL, NULL, 2, 0, 0, 1105089390317330083, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 0, 4376361388257573814, 2, 1, 0, 1, 2, 1, 0, 10000, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 2, 739631, 6291509000076397978, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, 'VOICE', 'EMBED', 'fr-CA', NULL, 2, 3, 0, 3448648315490655119, 2, 1, 0, 1, 2, 1, 0, 10000, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', NULL, NULL, NULL, NULL, 3, 0, 0, 6384190381856001003, 3, 0, 3, 0, 3, 0, 3, -25000, 2, 5, 1, 3, 1, 3);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 4, 0, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, 'model-a', NULL, NULL, NULL, NULL, NULL, 2, 0, 0, -1106364194140826429, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Vélo Nord', 2, 4, 0, -3999470229068198019, 4, 1, 2, 1, 4, 1, 2, -5000, 1, 4, 1, 2, 1, 3);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739631, 4376361388257573814, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('routes', NULL, 'model-b', '06647e41b732680feefc5e98d5ded580', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 2, 6, 0, 6632057319041341624, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-b', NULL, NULL, NULL, NULL, NULL, 2, 7, 739631, 4797100890667179505, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-b', '06647e41b732680feefc5e98d5ded580', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 2, 8, 739631, 128228436419036576, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, 0, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, 0, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 5, 739989, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 6, 0, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 7, 739989, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 8, 739989, 6291509000076397978, 3, 1, 1, 0, 3, 2, 1, 10000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 0, 0, -1106364194140826429, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, 'model-b', '06647e40a0eb7f9ea8c77567b3fe60cf', NULL, NULL, NULL, NULL, 3, 0, 0, -1465581620323757751, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 0, 4376361388257573814, 2, 1, 0, 1, 2, 1, 0, 10000, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739707, 6291509000076397978, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739631, 6291509000076397978, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, 'VOICE', 'EMBED', 'fr-CA', NULL, 3, 3, 0, 3448648315490655119, 2, 1, 0, 1, 2, 1, 0, 10000, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739707, -1861940138468981083, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739989, 4376361388257573814, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739631, 4376361388257573814, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('routes', NULL, 'model-a', NULL, 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 3, 6, 0, 8048666431448168671, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', NULL, 'model-b', '06647e40a0eb7f9ea8c77567b3fe60cf', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 3, 6, 0, 5105208766518418131, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739707, 860132460446028554, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739989, -3594621664747750358, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-b', NULL, NULL, NULL, NULL, NULL, 3, 7, 739631, 4797100890667179505, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739707, -5680677938509178453, 2, 0, 2, 0, 2, 0, 2, -15000, 1, 4, 1, 2, 1, 2);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-a', NULL, 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 3, 8, 739989, -2874502461019773154, 1, 1, 0, 0, 1, 1, 0, 10000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES ('routes', '0123456789abcdef', 'model-b', '06647e40a0eb7f9ea8c77567b3fe60cf', 'VOICE', 'EMBED', 'fr-CA', 'Vélo Nord', 3, 8, 739631, -4084582398289786956, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO public.total VALUES (NULL, NULL, 'model-a', '06647e40a11638cffc4e0ace7485cd2b', NULL, NULL, NULL, NULL, 3, 0, 0, 5152730883443851633, 2, 0, 2, 0, 2, 0, 2, -20000, 0, 0, 0, 0, 0, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739989, 6291509000076397978, 6, 4, 1, 0, 6, 5, 1, 40000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 0, -1861940138468981083, 7, 0, 7, 0, 7, 0, 7, -65000, 2, 5, 1, 3, 1, 7);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739657, 6291509000076397978, 5, 0, 5, 0, 5, 0, 5, -50000, 1, 1, 0, 1, 0, 5);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, 'TEXT', 'APP', 'fr-CA', NULL, 3, 3, 0, 6127964039253016228, 7, 0, 7, 0, 7, 0, 7, -65000, 2, 5, 1, 3, 1, 7);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Vélo Nord', 3, 4, 0, -3999470229068198019, 9, 1, 7, 1, 9, 1, 7, -55000, 2, 5, 1, 3, 1, 8);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 1, 0, 6291509000076397978, 8, 6, 1, 0, 8, 7, 1, 60000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 3, 0, 6291509000076397978, 8, 6, 1, 0, 8, 7, 1, 60000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739989, 6291509000076397978, 5, 3, 1, 0, 5, 4, 1, 30000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES ('pricing', NULL, 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, 2623795022699685889, 3, 0, 3, 0, 3, 0, 3, -25000, 2, 5, 1, 3, 1, 3);
INSERT INTO public.total VALUES ('pricing', NULL, 'model-a', '06647e40a11638cffc4e0ace7485cd2b', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, -3356501434396702355, 2, 0, 2, 0, 2, 0, 2, -20000, 0, 0, 0, 0, 0, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 7, 739989, 6291509000076397978, 5, 3, 1, 0, 5, 4, 1, 30000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a0eb7f9ea8c77567b3fe60cf', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, -5680677938509178453, 1, 0, 1, 0, 1, 0, 1, -10000, 1, 1, 0, 1, 0, 1);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e40a11638cffc4e0ace7485cd2b', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, 3802308506313135530, 2, 0, 2, 0, 2, 0, 2, -20000, 0, 0, 0, 0, 0, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 8, 739989, 6291509000076397978, 5, 3, 1, 0, 5, 4, 1, 30000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, 'model-a', '06647e4206ad111b11717e54fe964e9c', NULL, NULL, NULL, NULL, 3, 0, 0, 194045127334503273, 2, 0, 2, 0, 2, 0, 2, -20000, 0, 0, 0, 0, 0, 2);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739657, -1861940138468981083, 5, 0, 5, 0, 5, 0, 5, -50000, 1, 1, 0, 1, 0, 5);
INSERT INTO public.total VALUES ('pricing', NULL, 'model-a', '06647e4206ad111b11717e54fe964e9c', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 6, 0, 7351008313106395652, 2, 0, 2, 0, 2, 0, 2, -20000, 0, 0, 0, 0, 0, 2);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', NULL, NULL, NULL, NULL, NULL, 3, 7, 739657, 860132460446028554, 5, 0, 5, 0, 5, 0, 5, -50000, 1, 1, 0, 1, 0, 5);
INSERT INTO public.total VALUES ('pricing', '0123456789abcdef', 'model-a', '06647e4206ad111b11717e54fe964e9c', 'TEXT', 'APP', 'fr-CA', 'Vélo Nord', 3, 8, 739657, 138617022827813249, 2, 0, 2, 0, 2, 0, 2, -20000, 0, 0, 0, 0, 0, 2);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 2, 739658, 6291509000076397978, 3, 3, 0, 0, 3, 3, 0, 30000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 4, 0, 6291509000076397978, 8, 6, 1, 0, 8, 7, 1, 60000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 5, 739658, 6291509000076397978, 3, 3, 0, 0, 3, 3, 0, 30000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 6, 0, 6291509000076397978, 8, 6, 1, 0, 8, 7, 1, 60000, 1, 1, 1, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 7, 739658, 6291509000076397978, 3, 3, 0, 0, 3, 3, 0, 30000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.total VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3, 8, 739658, 6291509000076397978, 3, 3, 0, 0, 3, 3, 0, 30000, 0, 0, 0, 0, 0, 0);


--
-- Data for Name: vote_marker; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.vote_marker VALUES (2, -539528620260031173, 'turn-withdrawn', 'PRIVATE', 1769990400000000);
INSERT INTO public.vote_marker VALUES (3, -539528620260031173, 'turn-withdrawn', 'PRIVATE', 1769990400000000);
INSERT INTO public.vote_marker VALUES (2, -4731103985852908446, 'turn-deleted', 'PRIVATE', 1774988999000002);


--
-- Data for Name: workload; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.workload VALUES (2, '06647e41b78113380a5a8a364ad7600c', 'support', 'Service à la clientèle', 1799343291466013, NULL);
INSERT INTO public.workload VALUES (2, '06647e41b732680feefc5e98d5ded580', 'tarifs', 'tarifs', 1799343291445882, '06647e41b78113380a5a8a364ad7600c');
INSERT INTO public.workload VALUES (3, '06647e40a11638cffc4e0ace7485cd2b', 'support', 'Service à la clientèle', 1799343273219645, NULL);
INSERT INTO public.workload VALUES (3, '06647e40a0eb7f9ea8c77567b3fe60cf', 'tarifs', 'tarifs', 1799343273208713, '06647e40a11638cffc4e0ace7485cd2b');
INSERT INTO public.workload VALUES (3, '06647e41ee6721fb0771b39f99f6c4d8', 'booking', 'Réservations', 1799343295063849, NULL);
INSERT INTO public.workload VALUES (3, '06647e4206ad111b11717e54fe964e9c', 'from-csv', 'from-csv', 1799343296654647, NULL);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: debt debt_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.debt
    ADD CONSTRAINT debt_pkey PRIMARY KEY (project_id, feedback_id);


--
-- Name: feedback feedback_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feedback
    ADD CONSTRAINT feedback_pkey PRIMARY KEY (id, project_id);


--
-- Name: feedback_text feedback_text_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feedback_text
    ADD CONSTRAINT feedback_text_pkey PRIMARY KEY (feedback_id, project_id);


--
-- Name: imported_row imported_row_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_row
    ADD CONSTRAINT imported_row_pkey PRIMARY KEY (project_id, source, row_key);


--
-- Name: partial partial_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.partial
    ADD CONSTRAINT partial_pkey PRIMARY KEY (id, project_id);


--
-- Name: passage_total passage_total_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.passage_total
    ADD CONSTRAINT passage_total_pkey PRIMARY KEY (project_id, grain, sentiment, passage_hash, day, slice_hash);


--
-- Name: project project_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.project
    ADD CONSTRAINT project_name_key UNIQUE (name);


--
-- Name: project project_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.project
    ADD CONSTRAINT project_pkey PRIMARY KEY (id);


--
-- Name: project project_private_key_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.project
    ADD CONSTRAINT project_private_key_hash_key UNIQUE (private_key_hash);


--
-- Name: project project_public_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.project
    ADD CONSTRAINT project_public_id_key UNIQUE (public_id);


--
-- Name: project project_public_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.project
    ADD CONSTRAINT project_public_key_key UNIQUE (public_key);


--
-- Name: reason_total reason_total_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.reason_total
    ADD CONSTRAINT reason_total_pkey PRIMARY KEY (project_id, grain, day, slice_hash, reason);


--
-- Name: request_log request_log_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.request_log
    ADD CONSTRAINT request_log_pkey PRIMARY KEY (id, project_id);


--
-- Name: template template_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.template
    ADD CONSTRAINT template_pkey PRIMARY KEY (project_id, id);


--
-- Name: template template_project_id_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.template
    ADD CONSTRAINT template_project_id_key_key UNIQUE (project_id, key);


--
-- Name: total total_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.total
    ADD CONSTRAINT total_pkey PRIMARY KEY (project_id, grain, day, slice_hash);


--
-- Name: vote_marker vote_marker_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.vote_marker
    ADD CONSTRAINT vote_marker_pkey PRIMARY KEY (project_id, rater_hash, turn_id, author);


--
-- Name: workload workload_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workload
    ADD CONSTRAINT workload_pkey PRIMARY KEY (project_id, id);


--
-- Name: workload workload_project_id_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workload
    ADD CONSTRAINT workload_project_id_key_key UNIQUE (project_id, key);


--
-- Name: feedback_by_cited_log; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_cited_log ON public.feedback USING btree (cited_log_id, project_id) WHERE (cited_log_id IS NOT NULL);


--
-- Name: feedback_by_client; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_client ON public.feedback USING btree (client_unique_id, project_id, output_hash) WHERE (client_unique_id IS NOT NULL);


--
-- Name: feedback_by_creator; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_creator ON public.feedback USING btree (creator_unique_id, project_id, created_at) WHERE (creator_unique_id IS NOT NULL);


--
-- Name: feedback_by_fingerprint; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_fingerprint ON public.feedback USING btree (fingerprint_id, project_id, output_hash) WHERE (fingerprint_id IS NOT NULL);


--
-- Name: feedback_by_output; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_output ON public.feedback USING btree (output_hash, project_id, rater_hash, id_kinds) WHERE (output_hash IS NOT NULL);


--
-- Name: feedback_by_provider; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_provider ON public.feedback USING btree (provider_unique_id, project_id) WHERE (provider_unique_id IS NOT NULL);


--
-- Name: feedback_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_subject ON public.feedback USING btree (subject_id, project_id, created_at) WHERE (subject_id IS NOT NULL);


--
-- Name: feedback_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_time ON public.feedback USING btree (project_id, created_at, id) WHERE (id <> ''::text);


--
-- Name: feedback_by_turn; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_turn ON public.feedback USING btree (turn_id, project_id, rater_hash) WHERE (turn_id IS NOT NULL);


--
-- Name: feedback_by_update; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_by_update ON public.feedback USING btree (project_id, updated_at, id, created_at) WHERE (author <> ''::text);


--
-- Name: feedback_highlighted; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_highlighted ON public.feedback USING btree (project_id, created_at, id) WHERE (partial_count > 0);


--
-- Name: feedback_mixed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX feedback_mixed ON public.feedback USING btree (project_id, created_at, id) WHERE ((score >= '-1000'::integer) AND (score < 5000));


--
-- Name: log_by_client; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX log_by_client ON public.request_log USING btree (client_unique_id, project_id) WHERE (client_unique_id IS NOT NULL);


--
-- Name: log_by_output; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX log_by_output ON public.request_log USING btree (output_hash, project_id, template_id, client_unique_id) WHERE (output_hash IS NOT NULL);


--
-- Name: log_by_provider; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX log_by_provider ON public.request_log USING btree (provider_unique_id, project_id) WHERE (provider_unique_id IS NOT NULL);


--
-- Name: log_by_request; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX log_by_request ON public.request_log USING btree (provider_request_id, project_id) WHERE (provider_request_id IS NOT NULL);


--
-- Name: log_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX log_by_time ON public.request_log USING btree (project_id, created_at, id) WHERE (id <> ''::text);


--
-- Name: partial_by_creator; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX partial_by_creator ON public.partial USING btree (creator_unique_id, project_id) WHERE (creator_unique_id IS NOT NULL);


--
-- Name: partial_by_fingerprint; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX partial_by_fingerprint ON public.partial USING btree (fingerprint_id, project_id) WHERE (fingerprint_id IS NOT NULL);


--
-- Name: partial_by_parent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX partial_by_parent ON public.partial USING btree (feedback_id, project_id, sentiment, passage_hash);


--
-- Name: passage_ranking; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX passage_ranking ON public.passage_total USING btree (project_id, sentiment, times, passage_hash) WHERE (grain = 0);


--
-- Name: feedback_text feedback_text_feedback_id_project_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feedback_text
    ADD CONSTRAINT feedback_text_feedback_id_project_id_fkey FOREIGN KEY (feedback_id, project_id) REFERENCES public.feedback(id, project_id) ON DELETE CASCADE;


--
-- Name: partial partial_feedback_id_project_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.partial
    ADD CONSTRAINT partial_feedback_id_project_id_fkey FOREIGN KEY (feedback_id, project_id) REFERENCES public.feedback(id, project_id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--


