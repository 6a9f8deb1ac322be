{-# LANGUAGE OverloadedStrings #-}

import Control.Exception (ErrorCall (..), try)
import Control.Monad (unless)
import Data.Foldable (toList)
import qualified Data.Sequence as Seq
import GHC.Stack (HasCallStack)
import Gauges

gives :: (HasCallStack, Eq a, Show a) => IO a -> a -> IO ()
gives action wanted = action >>= \got -> unless (got == wanted) (error (show got))

items :: IO (Maybe a) -> IO [a]
items next = next >>= maybe (pure []) (\item -> (item :) <$> items next)

main :: IO ()
main = do
    gauges <- create
    highest gauges `gives` Nothing
    record gauges (Reading "pH" 0.1 Nothing) `gives` 1
    record gauges (Reading "Öl𝄞" 1e300 (Just "high")) `gives` 2
    record gauges (Reading "O2" (-2.5) (Just "")) `gives` 3
    record gauges (Reading "salt" 7 Nothing) `gives` 4
    highest gauges `gives` Just 1e300
    mapM (noteOn gauges) ["pH", "Öl𝄞", "O2"] `gives` [Nothing, Just "high", Just ""]
    mapM (flag gauges) [Nothing, Just False] `gives` [Nothing, Just False]
    label gauges "𝄞ÖL𝄞Z" 1 4 `gives` "Öl𝄞…"
    label gauges "AB" 1 maxBound `gives` "b…"
    widened gauges `gives` DoubleLongPair 0.10000000149011612 1234567890123456768
    residue gauges 0.1 10 1 `gives` 0

    -- Each stream has its own place, and stays at its end.
    one <- ranked_stream gauges
    other <- ranked_stream gauges
    one `gives` Just "O2"
    items other `gives` ["O2", "pH", "salt", "Öl𝄞"]
    one `gives` Just "pH"
    (lengths_stream gauges (Seq.fromList [2, 3, 4]) >>= items) `gives` [2, 3, 4]

    (toList <$> drain gauges 1) `gives` ["O2", "pH"]
    other `gives` Nothing
    try one `gives` Left (ErrorCall "an op was called during a query; collect the items first")
    (ranked_stream gauges >>= items) `gives` ["salt", "Öl𝄞"]
